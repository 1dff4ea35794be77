// Times a change to a few instructions of a loop's trip, without running the rest.
//
// A lone wave stands at a cursor, which moves down the trip. From there it runs only to a horizon a
// little below the change. What is still in flight there counts by its slack. That is an estimate,
// so the whole trip must confirm what a window finds.
#ifndef IGLP_MACHINE_ESTIMATE_WINDOW_H
#define IGLP_MACHINE_ESTIMATE_WINDOW_H

#include "machine/estimate/estimate.h"

typedef struct Window Window;

// Against the order that the window was opened on.
typedef struct Delay {
  int64_t clocks;   // by which the wave or any of its accesses holds up the rest of the trip
  int64_t crowding; // by which its accesses, in sum, come nearer to that than a margin
} Delay;

// Its cursor is at the top of the order that the estimator has loaded. Any other use of the
// estimator closes it.
Window *window_open(Arena *arena, Estimator *estimator);
// Moves the cursor down to `position` of `order`.
void window_advance(Window *window, const uint32_t *order, uint32_t position);

// Takes `order` from the cursor to `horizon`: at most half a trip on, and maybe in the next one.
void window_load(Window *window, const uint32_t *order, uint32_t horizon);
Delay window_run(Window *window, uint32_t machine, int32_t margin);

#endif
