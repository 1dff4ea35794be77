// Which code each call of a function may lead to.
#ifndef IGLP_PROGRAM_CALLEES_H
#define IGLP_PROGRAM_CALLEES_H

#include "program/function.h"

typedef struct Callees {
  const Function *function;
  ReferenceList places; // the different ones that it refers to
  uint64_t *sets;       // by instruction: bit p stands for place p
} Callees;

Callees callees_find(Arena *arena, const Function *function);

// Empty if the call may lead to a place that is unknown.
ReferenceList callees_at(Arena *arena, const Callees *callees, const Instruction *call);

#endif
