#include "isa/operands.h"

// Bits of a source's modifier operand. The first source's top bit stands for the result's half.
enum {
  SELECTS_HIGH_SOURCE = 4,
  SELECTS_HIGH_RESULT = 8,
  SDWA_LOW_BYTE = 0,
  SDWA_LOW_HALF = 4,
  SDWA_WHOLE_REGISTER = 6
};

bool instruction_touches(const Instruction *instruction, const Operand *operand, uint32_t access) {
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].flags & access &&
        operands_overlap(&instruction->operands[i], operand))
      return true;
  return false;
}

bool instruction_feeds(const Instruction *producer, const Instruction *consumer) {
  for (uint32_t i = 0; i < producer->operand_count; i++)
    if (producer->operands[i].flags & OPERAND_WRITE &&
        instruction_touches(consumer, &producer->operands[i], OPERAND_READ))
      return true;
  return false;
}

const Operand *instruction_addend(const Instruction *instruction) {
  enum { ADDEND = 3 }; // other matrix instructions have an index or a modifier there
  if (instruction->opcode->kind != KIND_MATRIX || instruction->operand_count <= ADDEND)
    return NULL;
  const Operand *addend = &instruction->operands[ADDEND];
  return addend->count && addend->count == instruction_result(instruction)->count ? addend : NULL;
}

static bool is_named_source(const Operand *operand) {
  return (operand->flags & (OPERAND_READ | OPERAND_IMPLICIT)) == OPERAND_READ;
}

// A and B come first. Of the sources after them, C alone is as wide as the result.
static Role matrix_role(const Instruction *instruction, uint32_t index) {
  const Operand *operands = instruction->operands;
  if (operands[index].flags & OPERAND_WRITE)
    return ROLE_ACCUMULATOR;
  // In inline assembly LLVM's notes stand in front of the result. An undefined source is not read.
  const Operand *result = operands;
  uint32_t before = 0;
  for (uint32_t i = 0; i < index; i++) {
    result = result->count ? result : &operands[i];
    before += operands[i].count && !(operands[i].flags & (OPERAND_WRITE | OPERAND_IMPLICIT));
  }
  bool as_wide = operands[index].count == result->count;
  // The author of inline assembly lists the sources in any order.
  if (instruction->opcode->parts.count && as_wide && operands[index].cell == result->cell)
    return ROLE_ACCUMULATOR;
  if (before < 2)
    return ROLE_SOURCE;
  return as_wide ? ROLE_ACCUMULATOR : ROLE_EXTRA;
}

// The offset follows the resource, which is the first scalar operand.
static bool has_scalar_offset(const Instruction *instruction) {
  uint32_t scalars = 0;
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    scalars +=
        is_named_source(&instruction->operands[i]) && instruction->operands[i].file >= FILE_SGPR;
  return scalars > 1;
}

// In a VOP3 encoding a modifier stands before each source.
static uint32_t dot_accumulator(const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  // Inline assembly has it last, as a rule, and always if it is tied to the result.
  for (uint32_t i = instruction->operand_count; opcode->parts.count && i-- > 0;)
    if (is_named_source(&instruction->operands[i]))
      return i;
  if (opcode->flags & FLAG_DPP)
    return 5;
  return opcode->flags & (FLAG_VOP3 | FLAG_VOP3P) ? 6 : 3;
}

static Role implicit_role(Layout layout, const Instruction *instruction, const Operand *operand) {
  bool addresses =
      operand->cell == CELL_M0 && (layout == LAYOUT_INTERPOLATION ||
                                   (layout == LAYOUT_LDS && instruction_reaches_gds(instruction)));
  return addresses ? ROLE_DERIVED_SOURCE : ROLE_IMPLICIT_SOURCE;
}

Role instruction_read_role(const Instruction *instruction, uint32_t index) {
  Layout layout = opcode_principal(instruction->opcode)->layout;
  const Operand *operand = &instruction->operands[index];
  if (operand->value == OPERAND_DERIVED && operand->file == FILE_SGPR &&
      !operand_is_virtual(operand))
    return ROLE_DERIVED_SOURCE;
  if (operand->flags & OPERAND_IMPLICIT)
    return implicit_role(layout, instruction, operand);
  // No address is wider than 64 bits.
  bool wide_data = operand->count > 2 && operand->file <= FILE_EITHER;
  switch (layout) {
  case LAYOUT_MATRIX:
    return matrix_role(instruction, index);
  case LAYOUT_DOT:
    return index == 0 || index == dot_accumulator(instruction) ? ROLE_ACCUMULATOR : ROLE_SOURCE;
  case LAYOUT_LANE:
    return index == 2 ? ROLE_LANE_SELECT : ROLE_SOURCE;
  case LAYOUT_BUFFER_STORE:
    if (wide_data && has_scalar_offset(instruction))
      return ROLE_OFFSET_WIDE_DATA;
    return wide_data ? ROLE_WIDE_DATA : ROLE_SOURCE;
  case LAYOUT_STORE:
    return wide_data ? ROLE_WIDE_DATA : ROLE_SOURCE;
  default:
    return ROLE_SOURCE;
  }
}

// It is VCC where that is implicit, and else the last source.
const Operand *instruction_lane_mask(const Instruction *instruction) {
  const Opcode *opcode = opcode_principal(instruction->opcode);
  if (!(opcode->actors & (BY_CARRY | BY_DIV_FMAS)) && opcode->operation != OP_VECTOR_SELECT)
    return NULL;
  const Operand *mask = NULL;
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    bool named = !(operand->flags & OPERAND_IMPLICIT) || operand->cell == CELL_VCC;
    mask = operand->count && operand->flags & OPERAND_READ && named ? operand : mask;
  }
  return mask;
}

static uint32_t explicit_count(const Instruction *instruction) {
  uint32_t count = instruction->operand_count;
  while (count && instruction->operands[count - 1].flags & OPERAND_IMPLICIT)
    count--;
  return count;
}

static int64_t immediate_at(const Instruction *instruction, uint32_t index, int64_t otherwise) {
  if (index >= instruction->operand_count ||
      !(instruction->operands[index].flags & OPERAND_IMMEDIATE))
    return otherwise;
  return instruction->operands[index].value;
}

// SDWA operands end with dst_sel, dst_unused, and a selector for each of one or two sources. The
// conversions from fp8 have only the last, and always write whole registers.
static int64_t sdwa_result_part(const Instruction *instruction) {
  uint32_t count = explicit_count(instruction);
  if (count < 7)
    return SDWA_WHOLE_REGISTER;
  uint32_t sources = count >= 10 ? 2 : 1;
  return immediate_at(instruction, count - sources - 2, SDWA_WHOLE_REGISTER);
}

// A modifier stands before each of up to three sources.
static bool selects_source_half(const Instruction *instruction) {
  for (uint32_t i = 1; i <= 5 && i + 1 < instruction->operand_count; i += 2)
    if (instruction->operands[i + 1].count && immediate_at(instruction, i, 0) & SELECTS_HIGH_SOURCE)
      return true;
  return false;
}

bool instruction_shifts_result(const Instruction *instruction) {
  if (instruction->opcode->selection == SELECTION_SDWA && !instruction->opcode->parts.count) {
    int64_t part = sdwa_result_part(instruction);
    return part != SDWA_LOW_BYTE && part != SDWA_LOW_HALF;
  }
  return instruction->opcode->selection != SELECTION_ALWAYS || instruction->opcode->parts.count ||
         immediate_at(instruction, 1, 0) & SELECTS_HIGH_RESULT ||
         immediate_at(instruction, 5, 0) & SELECTS_HIGH_SOURCE;
}

Role instruction_write_role(const Instruction *instruction) {
  Selection selection = instruction->opcode->selection;
  // The operands of inline assembly hold no modifiers.
  if (selection == SELECTION_NONE || instruction->opcode->parts.count)
    return ROLE_RESULT;
  bool partial = selection == SELECTION_ALWAYS;
  if (selection == SELECTION_SDWA)
    partial = sdwa_result_part(instruction) != SDWA_WHOLE_REGISTER;
  else if (immediate_at(instruction, 1, 0) & SELECTS_HIGH_RESULT)
    partial = true;
  else if (selection == SELECTION_BYTE)
    partial = immediate_at(instruction, 5, 0) & SELECTS_HIGH_SOURCE;
  if (partial)
    return ROLE_PARTIAL_RESULT;
  return selection == SELECTION_SDWA || selects_source_half(instruction) ? ROLE_SELECTED_RESULT
                                                                         : ROLE_RESULT;
}

int64_t instruction_immediate(const Instruction *instruction) {
  return immediate_at(instruction, explicit_count(instruction) - 1, 0);
}

HardwareField instruction_hardware_field(const Instruction *instruction) {
  uint32_t actors = opcode_principal(instruction->opcode)->actors;
  if (actors & (BY_SETVSKIP | BY_RFE))
    return (HardwareField){actors & BY_RFE ? HARDWARE_TRAP_STATUS : HARDWARE_MODE, ~0U};
  uint64_t immediate = (uint64_t)instruction_immediate(instruction);
  uint64_t ones = (2ULL << (immediate >> 11 & 31)) - 1;
  return (HardwareField){immediate & 63, (uint32_t)(ones << (immediate >> 6 & 31))};
}

// In the opcodes that have the modifier, it follows the offset and comes last.
bool instruction_reaches_gds(const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  return opcode->kind == KIND_LDS && !opcode->parts.count &&
         instruction_immediate(instruction) == 1 &&
         immediate_at(instruction, explicit_count(instruction) - 2, -1) >= 0;
}

// Its offsets are its first immediates.
uint32_t instruction_lds_reach(const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  if (opcode->kind != KIND_LDS || opcode->parts.count ||
      !opcode_has(opcode, TRAIT_LOADS | TRAIT_STORES) || instruction_reaches_gds(instruction))
    return 0;
  uint32_t first = 0;
  while (first < instruction->operand_count && instruction->operands[first].count)
    first++;
  uint32_t offset = (uint16_t)immediate_at(instruction, first, 0);
  if (opcode->properties & PROPERTY_TWO_OFFSETS)
    offset = MAXIMUM(offset, (uint16_t)immediate_at(instruction, first + 1, 0)) *
             opcode->block_bytes * (opcode->properties & PROPERTY_STRIDE_64 ? 64 : 1);
  return offset + opcode->block_bytes;
}

// Only the first source passes through the DPP unit. In front of it stand the result, and either
// the result's old value or a modifier.
bool instruction_shuffles(const Instruction *instruction, const Operand *operand) {
  if (instruction->opcode->parts.count || !instruction_has_result(instruction))
    return true;
  uint32_t first = 2;
  while (first < instruction->operand_count && !instruction->operands[first].count)
    first++;
  return operand == &instruction->operands[first];
}
