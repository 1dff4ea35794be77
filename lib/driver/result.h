// What scheduling a region gives.
#ifndef IGLP_DRIVER_RESULT_H
#define IGLP_DRIVER_RESULT_H

#include "driver/request.h"
#include "groups/verdict.h"
#include "machine/bound.h"

// One order of a region, as modelled.
typedef struct Measure {
  int32_t clocks; // of a whole trip, for a region in a loop
  Pressure pressure;
} Measure;

// What became of a region. Only the first two fix its order; after any other its order is the
// baseline, and a compiler may go on changing it.
typedef enum RegionOutcome {
  REGION_SCHEDULED,
  REGION_INPUT_HELD, // the checker refused the new order, or the compiler's own breaks a wait
  REGION_UNCHANGED,  // nothing was asked for, and no better order was found
  REGION_WITHDRAWN,  // the new order could not be made into code, or was then no better
  REGION_HARMFUL,    // in a trial, the function got more scratch or fewer waves
  REGION_FAILED,     // the trial did not compile
} RegionOutcome;

typedef struct RegionResult {
  const Region *region;
  const Machine *machine;
  const char *strategy; // the name of the one applied, or NULL
  Solver solver;
  const Plan *plan;
  Solution solution;
  const uint32_t *baseline; // the order without iglp: LLVM's if there is one, else the input's
  const uint32_t *order;    // always one that the checker accepted
  RegionOutcome outcome;
  bool at_limit; // as its brief said
  bool is_loose; // a compiler's last scheduler may try to improve on its order
  Measure before, after;
  const Bound *final_bound; // of the code whose clocks those are, if that is final code; else NULL
  const char *pipeline;     // the order that `auto` chose, in the pipeline language; else NULL
  // A rotated loop's region starts with so many nodes of the trip before. Its baseline is still the
  // unrotated order, and so breaks the region's edges.
  uint32_t deferred;
  const struct RegionResult *unrotated; // NULL if it is not rotated
  VerdictList verdicts;
  StringList notes; // what was decided and why, a sentence each
} RegionResult;

static inline bool region_is_ordered(const RegionResult *result) {
  return result->outcome == REGION_SCHEDULED || result->outcome == REGION_INPUT_HELD;
}

#endif
