// One region, from request to result. Every front end comes through here.
#ifndef IGLP_DRIVER_REGION_H
#define IGLP_DRIVER_REGION_H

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

// `chosen` says whether the request's strategy or pipeline is meant for this region. Its hints
// apply in either case. Warnings go to `diagnostics`.
RegionResult region_schedule(Arena *arena, const Region *region, const Request *request,
                             bool chosen, Diagnostics *diagnostics);

// For its search.
uint64_t region_work(const Region *region, const Request *request, bool automatic);

// What the driver knows of a region beyond the region itself.
typedef struct Brief {
  bool chosen;
  bool at_limit;           // its loop is as quick as any order could make it
  uint32_t rarity;         // as span_rarity gives it
  const uint32_t *earlier; // the order that it got under other register limits, or NULL
} Brief;

// The same, with less work where the brief shows that more would not pay.
RegionResult region_schedule_briefed(Arena *arena, const Region *region, const Request *request,
                                     Brief brief, Diagnostics *diagnostics);

// Adds the notes on the result's clocks. Under Request.estimates that is left to the caller, once
// it has put in its own.
void region_explain(Arena *arena, RegionResult *result, bool automatic);

// An order within the region's edges that is no worse than its input, first in registers and then
// in clocks. It takes no notice of hints.
const uint32_t *region_refine(Arena *arena, const Region *region, const Request *request,
                              uint32_t rarity, Diagnostics *diagnostics);

// Puts the result back to its baseline, with verdicts to match and no notes.
void region_roll_back(Arena *arena, RegionResult *result, RegionOutcome outcome,
                      const char *reason);

typedef LIST(RegionResult) RegionResultList;

typedef struct FunctionResult {
  const char *name;
  Location location;
  RegionResultList regions;
  VerdictList verdicts; // on hints that reached no region, as under optnone
  StringList notes;
} FunctionResult;

#endif
