// Compares what two runs have stored, and traces a difference to its source.
#ifndef IGLP_EXECUTE_COMPARE_H
#define IGLP_EXECUTE_COMPARE_H

#include "execute/outcome.h"

typedef LIST(const Instruction *) InstructionChain;

typedef struct StoreDifference {
  uint32_t words;              // that differ; the rest is about the first, if there is one
  const Stored *ours, *theirs; // NULL where a run has stored nothing there
  // From the first instruction that makes a value which the other run never has, to the store. They
  // are ours if we have the store.
  InstructionChain chain;
} StoreDifference;

// Both runs had the same world, and have ended.
StoreDifference outcomes_compare(Arena *arena, const RunOutcome *ours, const RunOutcome *theirs);

#endif
