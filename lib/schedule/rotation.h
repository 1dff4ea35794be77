// Rotates a loop of one region: the last work of each trip is deferred to the next,
// where it can cover the barrier and the first reads, or run under other units' work.
#ifndef IGLP_SCHEDULE_ROTATION_H
#define IGLP_SCHEDULE_ROTATION_H

#include "schedule/search.h"

typedef struct Rotated {
  // Its first `deferred` nodes are those of the trip before.
  Region *region;
  uint32_t deferred;
  const uint32_t *origins; // each node's number in the region as it was
  Candidate best;
} Rotated;

// Tries several cuts of `order`, and searches the most promising. The region is NULL if no cut
// gives a quicker trip within the region's registers.
Rotated rotation_search(Arena *arena, const Region *region, const Machine *machine,
                        const uint32_t *order, uint64_t work);

#endif
