// Sums over the trips of all waves, from which the timeline of a mean trip is made.
#ifndef IGLP_MACHINE_CU_TALLY_H
#define IGLP_MACHINE_CU_TALLY_H

#include "machine/timing/demand.h"
#include "machine/timing/timeline.h"

typedef struct Tally Tally;

// It counts each wave's trips from `first_trip` to `end_trip` - 1.
Tally *tally_create(Arena *arena, uint32_t count, uint32_t first_trip, uint32_t end_trip);

// The matrix pipe's idle clocks at an instruction, as in Issue.
typedef struct Idle {
  int32_t exposed, uncovered;
} Idle;

// A wave that had been free since `free` has issued instruction `index`.
void tally_add(Tally *tally, uint32_t trip, uint32_t index, int32_t trip_start, int32_t free,
               const Cost *cost, Idle idle);

// Each instruction has the cause for which it stalled the longest in all.
Timeline tally_timeline(Arena *arena, const Tally *tally, const Demand *demands,
                        const GpuFigures *gpu, const Instruction *const *instructions);

#endif
