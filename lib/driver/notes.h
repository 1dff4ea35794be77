// What a result's notes say of its clocks.
#ifndef IGLP_DRIVER_NOTES_H
#define IGLP_DRIVER_NOTES_H

#include "driver/result.h"

// For a region that was timed by itself. Under Request.estimates this is left to the caller, once
// it has put in its own clocks.
void notes_on_region(Arena *arena, RegionResult *result, bool automatic);

// What `auto` made of all the regions on one loop's trip.
typedef struct LoopOutcome {
  int32_t before, after; // clocks
  bool changed;
  uint32_t hinted; // regions whose order hints have a say in
} LoopOutcome;

// Gives one of those regions the note for them all: how far the loop is from its limit, and what
// holds it back.
void notes_on_loop(Arena *arena, RegionResult *result, LoopOutcome outcome);

#endif
