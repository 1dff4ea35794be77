// What an instruction does besides reading and writing its operands.
#ifndef IGLP_DAG_EFFECTS_H
#define IGLP_DAG_EFFECTS_H

#include "dag/region.h"

typedef enum Space { SPACE_LDS, SPACE_GLOBAL, SPACE_COUNT } Space;

typedef struct Effects {
  uint8_t reads, writes; // sets of spaces; empty for an invariant load
  uint8_t counters;      // the set of those that it raises or waits on
  bool waits;
  bool ordered;  // keeps its order with all accesses, and with all others like it
  bool pinned;   // nothing may cross it
  bool asm_load; // its result arrives late, and the compiler does not know it
} Effects;

Effects effects_of(WaitEncoding encoding, const Instruction *instruction);

// The nodes that read or overwrite what an inline assembly load may still be delivering. `effects`
// holds those of each node.
Word *effects_find_asm_consumers(Arena *arena, const Region *region, const Effects *effects);

#endif
