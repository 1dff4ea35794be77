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

// Its steps, for code on physical registers, which has more to do between them.

// The work from a position of the order on is deferred.
typedef struct Cut {
  uint32_t position;
  bool is_staged; // its products are to run after the trip's first ones, and not above them
} Cut;

typedef LIST(Cut) CutList;

CutList rotation_cuts(Arena *arena, const Region *region, const uint32_t *order,
                      const bool *deferrable);
// A short search of the rotated loop. Both searches take their share of `work`.
Candidate rotation_sketch(Search *search, const Rotated *rotated, Cut cut, uint64_t work);
Candidate rotation_finish(Search *search, Candidate sketched, uint64_t work);
// A sketch that is slower seldom gains enough by polishing to be worth its code.
bool rotation_is_promising(const Candidate *sketched, const Candidate *unrotated);

#endif
