// An instruction's operands by what they are for.
#ifndef IGLP_ISA_OPERANDS_H
#define IGLP_ISA_OPERANDS_H

#include "isa/instruction.h"

static inline bool instruction_has_result(const Instruction *instruction) {
  return instruction->operand_count && instruction->operands[0].flags & OPERAND_WRITE;
}

// The first result, of an instruction that has one.
static inline const Operand *instruction_result(const Instruction *instruction) {
  return instruction->operands;
}

// Source 0 or 1 of an instruction whose sources have no modifiers: a copy, a move, a shift, or
// scalar arithmetic.
static inline const Operand *instruction_source(const Instruction *instruction, uint32_t number) {
  bool compares = instruction->opcode->compared != INTEGER_NONE; // its only result is SCC
  return &instruction->operands[!compares + number];
}

// What a jump or a call takes its target from.
static inline const Operand *instruction_target(const Instruction *instruction) {
  return &instruction->operands[instruction_has_result(instruction)];
}

// Whether an operand with one of the flags in `access` overlaps `operand`.
bool instruction_touches(const Instruction *instruction, const Operand *operand, uint32_t access);

// Whether `consumer` reads a register that `producer` writes.
bool instruction_feeds(const Instruction *producer, const Instruction *consumer);

// C of a dense MFMA, if that is in registers; otherwise NULL.
const Operand *instruction_addend(const Instruction *instruction);

// The lane mask of an instruction that selects by one or takes a carry; otherwise NULL.
const Operand *instruction_lane_mask(const Instruction *instruction);

// Whether an operand of a DPP instruction may be the one that passes through the DPP unit.
bool instruction_shuffles(const Instruction *instruction, const Operand *operand);

// The last explicit immediate, or 0. It is all that a wait, a nop or a barrier says.
int64_t instruction_immediate(const Instruction *instruction);

// The wait states that an s_nop surely gives. Only four bits of its count are trusted.
static inline uint32_t instruction_nop_states(const Instruction *nop) {
  return 1 + (nop->operand_count ? (uint32_t)nop->operands[0].value & 15 : 0);
}

// Whether an LDS opcode has the gds modifier.
bool instruction_reaches_gds(const Instruction *instruction);

// The end of the bytes that an LDS access covers if its address is 0; 0 for anything else.
uint32_t instruction_lds_reach(const Instruction *instruction);

// What an instruction does with a register.
typedef enum Role {
  ROLE_SOURCE,      // for a matrix instruction, A or B
  ROLE_ACCUMULATOR, // C
  ROLE_EXTRA,       // a sparse index or a scale
  ROLE_LANE_SELECT,
  ROLE_WIDE_DATA,        // more than 64 bits that are stored
  ROLE_OFFSET_WIDE_DATA, // the same, by a buffer store whose offset is in an SGPR
  ROLE_IMPLICIT_SOURCE,
  ROLE_DERIVED_SOURCE, // vccz, execz, or M0 as the address of lds_direct, GDS or an interpolation
  ROLE_RESULT,
  ROLE_SELECTED_RESULT, // all of the register, by an instruction with op_sel or SDWA
  ROLE_PARTIAL_RESULT,  // it selects some of the register's bytes
  ROLE_COUNT
} Role;

// The roles of register operand `index` when it is read, and of any operand that is written.
Role instruction_read_role(const Instruction *instruction, uint32_t index);
Role instruction_write_role(const Instruction *instruction);

// Of one that writes part of a register: false where SDWA or a conversion to fp4 takes its lowest
// bits.
bool instruction_shifts_result(const Instruction *instruction);

enum { HARDWARE_MODE = 1, HARDWARE_TRAP_STATUS = 3, HARDWARE_SCHEDULING_MODE = 26 };

typedef struct HardwareField {
  uint32_t id, bits;
} HardwareField;

// The bits of a hardware register that s_setreg, s_getreg, s_setvskip or s_rfe accesses.
HardwareField instruction_hardware_field(const Instruction *instruction);

// What s_setreg writes there.
static inline const Operand *instruction_hardware_value(const Instruction *instruction) {
  return instruction->operands;
}

#endif
