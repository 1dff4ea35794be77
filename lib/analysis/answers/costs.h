// A stretch's clocks, charged to kinds of instruction and to lines of the source.
#ifndef IGLP_ANALYSIS_ANSWERS_COSTS_H
#define IGLP_ANALYSIS_ANSWERS_COSTS_H

#include "analysis/analyze.h"
#include "analysis/answers/purpose.h"

typedef struct KindCost {
  Purpose purpose;
  uint32_t instructions;
  int32_t idle; // clocks of the matrix pipe, while the wave issued them
} KindCost;

typedef struct LineCost {
  Location line; // with no column; its file is NULL for the instructions that have none
  uint32_t instructions;
  int32_t clocks;     // that the wave spent on them
  int32_t stalled;    // of those, standing still for anything but the matrix pipe
  int32_t idle;       // of those, with no work in the matrix pipe
  uint32_t conflicts; // LDS accesses that have them
  uint32_t degree;    // of the worst
  uint32_t spills;
  bool is_measured;
  double measured; // its clocks in a thread trace
} LineCost;

typedef LIST(LineCost) LineCosts;

typedef struct Costs {
  int32_t other;        // the matrix pipe's idle clocks that no stall explains
  LIST(KindCost) kinds; // these add up to that; the costliest first
  LineCosts lines;      // the costliest first; empty without debug information
} Costs;

Costs costs_find(Arena *arena, const Stretch *stretch);

// The lines of all the function's spills and reloads, with nothing else filled in.
LineCosts costs_of_spills(Arena *arena, const Function *function);

#endif
