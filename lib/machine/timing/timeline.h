// A sequence of instructions run through the model.
#ifndef IGLP_MACHINE_TIMING_TIMELINE_H
#define IGLP_MACHINE_TIMING_TIMELINE_H

#include "machine/model.h"

typedef LIST(const Instruction *) InstructionSequence;

typedef struct Issue {
  const Instruction *instruction;
  Cost cost; // with clocks counted from the start of the trip
  Timing timing;
  int32_t exposed;   // of its stall or its padding, the clocks in which the matrix pipe was idle
  int32_t uncovered; // the same, of the clocks that it took to issue
} Issue;

typedef struct Timeline {
  Issue *issues;
  uint32_t count;
  int32_t clocks; // of a loop's trip in the steady state; of other code, until it has drained
  int32_t matrix_clocks;
} Timeline;

// Resets the model first. A loop is run until its trips repeat.
Timeline timeline_run(Arena *arena, Model *model, const Instruction *const *sequence,
                      uint32_t count, bool loop);

#endif
