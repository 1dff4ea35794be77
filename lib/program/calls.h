// Follows calls within a file of final code.
#ifndef IGLP_PROGRAM_CALLS_H
#define IGLP_PROGRAM_CALLS_H

#include "program/function.h"

// Where an instruction of a function with its callees comes from.
typedef struct Home {
  const Function *function;
  const Instruction *instruction;
  bool is_copy; // of a callee
} Home;

typedef struct Followed {
  const Function *function;
  const Home *homes; // by instruction; NULL if `function` is the one that was given
} Followed;

// The function with a copy of the callee behind each call, which is then a branch. A call stays if
// its target is unknown, if it is recursive, or if the copies have grown too many. May add to the
// opcode table.
Followed calls_follow(Arena *arena, const Function *function);

#endif
