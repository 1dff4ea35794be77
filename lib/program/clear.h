// For making a function anew from another's facts.
#ifndef IGLP_PROGRAM_CLEAR_H
#define IGLP_PROGRAM_CLEAR_H

#include "program/function.h"

// Leaves it no code, and nothing that points into code. What it had is not touched.
static inline void function_clear(Function *function) {
  function->instructions = (InstructionList){0};
  function->hints = (HintList){0};
  function->references = (ReferenceList){0};
  function->blocks.count = function->blocks.capacity = 0;
  function->loops.count = function->loops.capacity = 0;
}

#endif
