// A pipeline that is accepted can be applied to a region, and gets a verdict.
#include "fuzz.h"

void fuzz_one(Arena *arena, const char *bytes, size_t size) {
  Diagnostics diagnostics = {.arena = arena};
  Request request = {.machine = machine_find("gfx942"),
                     .choice = CHOICE_PIPELINE,
                     .pipeline = language_parse(arena, bytes, size, "input", &diagnostics),
                     .solver = size % 2 ? SOLVER_BALANCED : SOLVER_GREEDY,
                     .effort = 1};
  fuzz_require_outcome(request.pipeline, &diagnostics);
  if (request.pipeline)
    REQUIRE(fuzz_schedule(arena, fuzz_region(arena, 16), &request, true).verdicts.count);
}
