#include "fuzz.h"

#include "support/text.h"
#include "test/unit/support/random_region.h"
#include "verify/order.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // Outside the arena, so that ASan sees a read past the end.
  char *bytes = calloc(size + 1, 1);
  Arena *arena = arena_create();
  REQUIRE(bytes && arena);
  memcpy(bytes, data, size);
  fuzz_one(arena, bytes, size);
  arena_destroy(arena);
  free(bytes);
  return 0;
}

void fuzz_fail(const char *file, int line, const char *property) {
  fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, property);
  abort();
}

void fuzz_require_outcome(bool accepted, const Diagnostics *diagnostics) {
  REQUIRE(accepted == !diagnostics->error_count);
  for (uint32_t i = 0; i < diagnostics->list.count; i++)
    REQUIRE(diagnostics->list.items[i].location.file && *diagnostics->list.items[i].message);
}

bool fuzz_suits_assembler(const char *bytes, size_t size) {
  for (const char *at = bytes; *at; at++)
    if (strncasecmp(at, ".inc", 4) == 0)
      return false;
  return strlen(bytes) == size;
}

RegionResult fuzz_schedule(Arena *arena, const Region *region, const Request *request,
                           bool edges_complete) {
  Diagnostics diagnostics = {.arena = arena};
  RegionResult result = region_schedule(arena, region, request, true, &diagnostics);
  for (uint32_t i = 0; edges_complete && i < diagnostics.list.count; i++)
    if (strstr(diagnostics.list.items[i].message, "the checker refused"))
      fuzz_fail(__FILE__, __LINE__, diagnostics.list.items[i].message);
  REQUIRE(!verify_order(arena, region, result.order));
  REQUIRE(dag_allows(arena, &region->dag, result.order));
  REQUIRE(result.before.clocks >= 0 && result.after.clocks >= 0);
  for (uint32_t i = 0; i < result.verdicts.count; i++) {
    const Verdict *verdict = &result.verdicts.items[i];
    REQUIRE(verdict->achieved <= verdict->requested);
    REQUIRE(verdict->outcome == OUTCOME_MET || verdict->explanation);
    REQUIRE(*verdict_describe(arena, verdict));
  }
  return result;
}

Region *fuzz_region(Arena *arena, uint32_t count) {
  Region *region = random_region(arena, &(Random){1}, (RegionShape){.count = count});
  region->in_loop = true;
  return region;
}
