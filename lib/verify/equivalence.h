// Proves that reordered code on physical registers does what the original did. It works from the
// two functions' operands alone, and shares nothing with the scheduler. Whether the new code waits
// for its registers, and has its wait states, is for check_function to say.
#ifndef IGLP_VERIFY_EQUIVALENCE_H
#define IGLP_VERIFY_EQUIVALENCE_H

#include "program/function.h"

typedef struct Difference {
  const Instruction *instruction; // of the changed function: the one at fault, or the nearest
  const char *message;            // names places in both files
} Difference;

typedef LIST(Difference) DifferenceList;

// Empty if they are equivalent; otherwise the first few differences. Every instruction must have
// its text.
DifferenceList equivalence_compare(Arena *arena, WaitEncoding encoding, const Function *original,
                                   const Function *changed);

#endif
