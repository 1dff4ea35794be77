// All that `iglp run` does for one kernel.
#ifndef IGLP_EXECUTE_RUN_H
#define IGLP_EXECUTE_RUN_H

#include "execute/compare.h"
#include "execute/defaults.h"
#include "execute/inputs/arguments.h"

typedef enum Comparison {
  COMPARISON_NONE,
  COMPARISON_SAME,
  COMPARISON_DIFFERENT,
  COMPARISON_INCONCLUSIVE,
} Comparison;

typedef struct Run {
  const World *world;
  ArgumentValueList arguments;
  RunOutcome ours, theirs;
  Comparison comparison;
  StoreDifference difference;
  // Ours, then theirs, and then what keeps the run from being a pass, if nothing else does.
  FindingList findings;
} Run;

// `other` may be NULL. If it is not, it is the one for which the defaults are chosen. The world
// has what the user has given. Two that agree run again: with fewer trips, and unless `values_only`
// on wild data. The result is the first run that fails, or else the first.
Run run_kernel(Arena *arena, const Kernel *kernel, const Kernel *other, Given given, World *world,
               bool values_only);

bool run_passes(const Run *run);

#endif
