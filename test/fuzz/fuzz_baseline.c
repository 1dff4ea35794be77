// A baseline is accepted or refused with a reason, and hides no finding that it does not have.
#include "fuzz.h"

#include "load/baseline.h"

#include <string.h>

void fuzz_one(Arena *arena, const char *bytes, size_t size) {
  Diagnostics diagnostics = {.arena = arena};
  Baseline *baseline = baseline_read(arena, "input", bytes, size, &diagnostics);
  fuzz_require_outcome(baseline, &diagnostics);
  Finding finding = {FINDING_WAIT, SEVERITY_ERROR, .rule = "C1"};
  if (baseline && *baseline_match(arena, baseline, "k", (FindingList){&finding, 1, 1}))
    REQUIRE(strstr(bytes, "C1") || strchr(bytes, '\\'));
}
