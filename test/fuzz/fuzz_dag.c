// .dag text that is accepted can be written, reads back the same, and can be scheduled.
#include "fuzz.h"

#include "dag/text.h"

static const Region *write_and_read(Text *text, const Region *region) {
  dag_text_write(text, region);
  Diagnostics diagnostics = {.arena = text->arena};
  RegionList again = {0};
  if (!dag_text_read(text->arena, text->bytes, text->length, NULL, NULL, &again, &diagnostics))
    fuzz_fail(__FILE__, __LINE__, diagnostic_format(text->arena, diagnostics.list.items));
  REQUIRE(again.count == 1);
  return again.items[0];
}

// The first writing drops what has no bearing on the region. After that the text must not change.
static void require_round_trip(Arena *arena, const Region *region) {
  Text first = {.arena = arena}, second = first, third = first;
  const Region *again = write_and_read(&first, region);
  REQUIRE(again->count == region->count && again->hints.count == region->hints.count);
  REQUIRE(again->dag.edges.count == region->dag.edges.count);
  for (uint32_t i = 0; i < region->count; i++) {
    const Instruction *one = &region->instructions[i], *other = &again->instructions[i];
    REQUIRE(one->opcode->traits == other->opcode->traits && one->flags == other->flags);
    REQUIRE(one->operand_count == other->operand_count);
  }
  dag_text_write(&third, write_and_read(&second, again));
  REQUIRE(strcmp(second.bytes, third.bytes) == 0);
}

void fuzz_one(Arena *arena, const char *bytes, size_t size) {
  Diagnostics diagnostics = {.arena = arena};
  RegionList regions = {0};
  bool accepted = dag_text_read(arena, bytes, size, "input", NULL, &regions, &diagnostics);
  fuzz_require_outcome(accepted, &diagnostics);
  for (uint32_t i = 0; accepted && i < regions.count; i++) {
    const Region *region = regions.items[i];
    require_round_trip(arena, region);
    Request request = {.machine = machine_find(region->cpu ? region->cpu : "gfx942"), .effort = 1};
    if (request.machine)
      fuzz_schedule(arena, region, &request, !strstr(bytes, "edges_listed"));
  }
}
