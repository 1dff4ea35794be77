// What the steps of equivalence_compare share.
#ifndef IGLP_VERIFY_COMPARISON_H
#define IGLP_VERIFY_COMPARISON_H

#include "verify/equivalence.h"

typedef enum Side { SIDE_OLD, SIDE_NEW, SIDE_COUNT } Side;

typedef struct Comparison {
  Arena *arena, *scratch;
  WaitEncoding encoding;
  const Function *functions[SIDE_COUNT];
  uint32_t *partners[SIDE_COUNT]; // each instruction's index on the other side, or NONE
  DifferenceList differences;
} Comparison;

static inline const Instruction *comparison_at(const Comparison *comparison, Side side,
                                               uint32_t index) {
  return &comparison->functions[side]->instructions.items[index];
}

// Such as "'s_barrier' (old.s:12)".
const char *comparison_cite(const Comparison *comparison, Side side, uint32_t index);

// `index` is that of an instruction on the new side.
void comparison_object(Comparison *comparison, uint32_t index, const char *format, ...)
    PRINTF_LIKE(3);

// The memories that cannot overlap.
typedef enum Memory { MEMORY_LDS, MEMORY_GLOBAL, MEMORY_SCRATCH, MEMORY_COUNT } Memory;

typedef struct Footprint {
  uint8_t reads, writes; // sets of memories
  bool orders;           // it is a barrier, an atomic or the like, and counts as writing them all
} Footprint;

Footprint comparison_footprint(const Instruction *instruction);

// Pairs the instructions, and proves that each pair sees the same registers and memory.
void comparison_check_values(Comparison *comparison);
// These two need every instruction to be paired.
void comparison_check_waits(Comparison *comparison);
void comparison_check_padding(Comparison *comparison);

#endif
