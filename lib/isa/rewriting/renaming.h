// What renaming the vector registers of final code must know of an instruction, from gfx90a to
// gfx950.
#ifndef IGLP_ISA_REWRITING_RENAMING_H
#define IGLP_ISA_REWRITING_RENAMING_H

#include "isa/instruction.h"

static inline bool operand_is_vector(const Operand *operand) {
  return operand->count && operand->cell < CELL_SGPR;
}

// Whether it is known to set every bit of its result in each active lane, whatever was there.
bool instruction_replaces_result(const Instruction *instruction);

// Whether it, or code after it, may touch other vector registers than the operands name.
bool instruction_hides_registers(const Instruction *instruction);

// Whether the operand may be in VGPRs or in AGPRs, whichever the others are in.
bool instruction_takes_either_file(const Instruction *instruction, uint32_t operand);

// Whether its result is EXEC as it was before.
bool instruction_saves_exec(const Instruction *instruction);
// Whether its result has at least the bits of each source.
bool instruction_unites_masks(const Instruction *instruction);

// A copy whose operands start at `cells`, with a text to match.
Instruction instruction_rename(Arena *arena, const Instruction *instruction, const uint32_t *cells);

// Its text with a mark in place of each vector register.
const char *instruction_without_vectors(Arena *arena, const Instruction *instruction);

#endif
