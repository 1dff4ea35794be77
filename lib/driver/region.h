// One region, from request to result. Every front end comes through here.
#ifndef IGLP_DRIVER_REGION_H
#define IGLP_DRIVER_REGION_H

#include "driver/result.h"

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

// An order within the region's edges that is no worse than its input, first in registers and then
// in clocks. It takes no notice of hints. A host's order, which the edges must allow, is another
// start.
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
