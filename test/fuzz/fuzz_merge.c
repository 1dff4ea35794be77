// Two compilers' assembly, taken apart and merged. A form feed parts the host's from the guest's.
#include "fuzz.h"

#include "choose/interface.h"
#include "choose/merge.h"
#include "isa/opcode.h"

static void require_in_order(const Parts *parts) {
  for (uint32_t i = 0; i < parts->functions.count; i++) {
    const FunctionParts *function = &parts->functions.items[i];
    REQUIRE(function->body.first == function->code.first &&
            function->code.end <= function->body.end);
    REQUIRE(function->body.end < function->summary.first &&
            function->summary.end <= parts->lines.count);
    REQUIRE(function->descriptor.end <= function->body.end);
    REQUIRE(function->metadata.end <= parts->lines.count);
  }
}

void fuzz_one(Arena *arena, const char *bytes, size_t size) {
  const char *mark = memchr(bytes, '\f', size);
  Parts files[SOURCE_COUNT];
  const Parts *host = &files[SOURCE_OWN], *guest = &files[SOURCE_COMPILED];
  files[SOURCE_OWN] = files[SOURCE_RESCHEDULED] =
      parts_find(arena, arena_string(arena, bytes, mark ? (size_t)(mark - bytes) : size));
  files[SOURCE_COMPILED] = parts_find(arena, mark ? mark + 1 : bytes);
  require_in_order(host);
  require_in_order(guest);
  for (uint32_t i = 0; i < host->lines.count; i++)
    REQUIRE(!line_unassemblable_word(host->lines.items[i], false) ||
            strstr(host->lines.items[i], " m0,"));

  // With its own code for every function, the host's file keeps every line.
  Source *sources = NEW(arena, Source, host->functions.count);
  for (uint32_t i = 0; i < host->functions.count; i++)
    sources[i] = SOURCE_RESCHEDULED;
  Text text = merge_functions(files, sources);
  REQUIRE(parts_find(arena, text_string(&text)).lines.count == host->lines.count);

  for (uint32_t i = 0; i < host->functions.count; i++) {
    const char *name = host->functions.items[i].name;
    if (!interface_difference(host, guest, name) && merge_can_graft(host, guest, name))
      sources[i] = SOURCE_COMPILED;
  }
  merge_functions(files, sources);
  merge_whole(host, guest);
}
