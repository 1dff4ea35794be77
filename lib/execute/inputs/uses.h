// What code does with the values that it loads. Metadata does not tell a loop's count from a
// stride, or a pointer inside a struct from a number, but the code does.
#ifndef IGLP_EXECUTE_INPUTS_USES_H
#define IGLP_EXECUTE_INPUTS_USES_H

#include "isa/semantics/action.h"
#include "program/function.h"

typedef enum Use {
  USE_POINTER = 1 << 0, // as the high word of one
  USE_HIGH = 1 << 1,    // as the high word of any other number
  USE_INDEX = 1 << 2,   // it goes into an address
  USE_GUARD = 1 << 3,   // it decides a branch, EXEC, or the range of a buffer
  USE_BOUND = 1 << 4,   // it decides when a loop ends
  USE_FLOAT = 1 << 5,
} Use;

enum { MOST_LOADED_WORDS = 16 };

typedef struct Uses {
  uint8_t entry[CELL_FIRST_VIRTUAL];    // by cell
  uint8_t (*loaded)[MOST_LOADED_WORDS]; // by instruction, then by word of its result
} Uses;

// `actions` has one for each instruction.
const Uses *uses_find(Arena *arena, const Function *function, const Action *actions);

#endif
