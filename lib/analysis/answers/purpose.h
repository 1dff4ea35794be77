// What instructions are there for, in the words of the source's author.
#ifndef IGLP_ANALYSIS_ANSWERS_PURPOSE_H
#define IGLP_ANALYSIS_ANSWERS_PURPOSE_H

#include "machine/cu/input.h"

typedef enum Purpose {
  PURPOSE_MATRIX,
  PURPOSE_ARITHMETIC,
  PURPOSE_TRANSCENDENTAL,
  PURPOSE_ADDRESS, // its results serve only to make addresses
  PURPOSE_CONVERSION,
  PURPOSE_PERMUTE, // of bytes, or between lanes
  PURPOSE_COPY,
  PURPOSE_SPILL,
  PURPOSE_LDS,
  PURPOSE_GLOBAL,
  PURPOSE_WAIT, // with barriers and nops
  PURPOSE_CONTROL,
  PURPOSE_COUNT
} Purpose;

// Such as "address arithmetic".
const char *purpose_name(Purpose purpose);

// One for each instruction.
Purpose *purposes_find(Arena *arena, const Path *path);

// A spill or a reload.
bool instruction_is_spill(const Instruction *instruction);
// A move between vector registers.
bool instruction_is_copy(const Instruction *instruction);

#endif
