// What a workgroup has stored in global memory.
#ifndef IGLP_EXECUTE_MEMORY_STORES_H
#define IGLP_EXECUTE_MEMORY_STORES_H

#include "isa/instruction.h"

// A word of which some bytes are stored.
typedef struct Stored {
  uint64_t address;
  const Instruction *instruction; // the latest, with its thread and its step in the run
  uint32_t thread, step;
  uint32_t first_thread; // of those that stored here in that step
  uint32_t value, mask;  // the value is 0 outside the mask
  // A compiler keeps only the order of each thread's own stores. Where lanes of a wave overwrite
  // one another, two runs are therefore compared by the sum of all that was stored there.
  uint32_t sum;
  bool is_contested;
} Stored;

// Starts as `(Stores){.arena = arena}`.
typedef struct Stores {
  Arena *arena;
  LIST(Stored) words; // in the order of their first stores
  uint32_t *table, capacity;
} Stores;

// `address` is a multiple of 4. NULL if nothing is stored there.
const Stored *stores_find(const Stores *stores, uint64_t address);

void stores_add(Stores *stores, Stored store, uint32_t wave_size);

bool stored_alike(const Stored *a, const Stored *b);

#endif
