#include "isa/rewriting/renaming.h"

#include "isa/operands.h"
#include "isa/tables/pattern.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_plain_load(const Opcode *opcode) {
  return name_matches(opcode->name, "DS_READ_* DS_READ2_* DS_READ2ST64_* BUFFER_LOAD_* "
                                    "GLOBAL_LOAD_* SCRATCH_LOAD_*") &&
         !name_matches(opcode->name, "*D16* *TFE* *LDS* *FORMAT*");
}

// Most results of 16 bits or fewer leave the rest of their register as it was.
bool instruction_replaces_result(const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  if (opcode->flags & (FLAG_DPP | FLAG_SDWA) || opcode_has(opcode, TRAIT_UNMODELLED))
    return false;
  if (opcode->kind == KIND_MATRIX)
    return name_matches(opcode->name, "V_MFMA_*");
  if (opcode->kind == KIND_LDS || opcode->kind == KIND_GLOBAL)
    return is_plain_load(opcode) || name_matches(opcode->name, "DS_BPERMUTE_B32 DS_SWIZZLE_B32");
  if (name_matches(opcode->name, "*MAC* *LANE* *SWAP* *MIX* *MOVREL* V_DOT* V_INTERP* V_ASHR_PK_* "
                                 "V_CVT_*8_F32 V_CVT_SR_* V_CVT_SCALE*"))
    return false;
  return name_matches(opcode->name, "V_PK_*") ||
         (!(instruction->modifiers & MODIFIER_SELECTS) &&
          name_matches(opcode->name, "V_*32 V_*64 V_*24 V_PACK_B32_F16 V_CVT_F32_*"));
}

bool instruction_hides_registers(const Instruction *instruction) {
  enum { INDEXES_OR_SKIPS = 3 << 27 }; // in the mode
  const Opcode *opcode = instruction->opcode;
  if (opcode->operation == OP_SET_HARDWARE_REGISTER) {
    HardwareField field = instruction_hardware_field(instruction);
    return field.id != HARDWARE_MODE || field.bits & INDEXES_OR_SKIPS;
  }
  return opcode_has(opcode, TRAIT_UNMODELLED | TRAIT_CALL) ||
         name_matches(opcode->name, "V_MOVREL* S_SET_GPR_IDX* S_SETVSKIP S_SETPC* S_RFE* S_TRAP "
                                    "S_MOVRELD* S_CBRANCH_*FORK S_CBRANCH_JOIN");
}

bool instruction_takes_either_file(const Instruction *instruction, uint32_t operand) {
  if (instruction->operands[operand].flags & OPERAND_WRITE)
    return is_plain_load(instruction->opcode);
  return name_matches(instruction->opcode->name, "V_MFMA_*") &&
         instruction_read_role(instruction, operand) == ROLE_SOURCE;
}

bool instruction_saves_exec(const Instruction *instruction) {
  const char *name = instruction->opcode->name;
  return name_matches(name, "S_*_SAVEEXEC_B64") ||
         (name_matches(name, "S_MOV_B64") && instruction_source(instruction, 0)->count == 2 &&
          instruction_source(instruction, 0)->cell == CELL_EXEC &&
          instruction_source(instruction, 0)->value != OPERAND_DERIVED);
}

bool instruction_unites_masks(const Instruction *instruction) {
  return name_matches(instruction->opcode->name, "S_OR_B64 S_MOV_B64");
}

static bool in_word(char c) { return isalnum((unsigned char)c) || c == '_' || c == '.'; }

// The operand that the text names at `at`, as in v3 or a[4:7], or NONE. Sets `*end` past the name.
static uint32_t operand_at(const Instruction *instruction, const char *at, char **end) {
  if ((*at != 'v' && *at != 'a') || at == instruction->text || in_word(at[-1]))
    return NONE;
  bool is_tuple = at[1] == '[';
  if (!isdigit((unsigned char)at[1 + is_tuple]))
    return NONE;
  unsigned long first = strtoul(at + 1 + is_tuple, end, 10), last = first;
  if (is_tuple && **end == ':')
    last = strtoul(*end + 1, end, 10);
  if (is_tuple ? *(*end)++ != ']' : in_word(**end))
    return NONE;
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    if (operand_is_vector(operand) && operand->count == last - first + 1 &&
        operand->cell == (*at == 'v' ? CELL_VGPR : CELL_AGPR) + first)
      return i;
  }
  return NONE;
}

// With marks if there are no `operands`.
static const char *respell(Arena *arena, const Instruction *instruction, const Operand *operands) {
  Text text = {.arena = arena};
  const char *done = instruction->text;
  for (const char *at = done; *at; at++) {
    char *end = NULL;
    uint32_t index = operand_at(instruction, at, &end);
    if (index == NONE)
      continue;
    text_append(&text, done, (size_t)(at - done));
    text_print(&text, "%s", operands ? operand_describe(arena, &operands[index]) : "%");
    done = end;
    at = end - 1;
  }
  text_print(&text, "%s", done);
  return text_string(&text);
}

Instruction instruction_rename(Arena *arena, const Instruction *instruction,
                               const uint32_t *cells) {
  Instruction renamed = *instruction;
  renamed.operands = COPY(arena, Operand, instruction->operands, instruction->operand_count);
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    if (operand_is_vector(&renamed.operands[i])) {
      renamed.operands[i].cell = cells[i];
      renamed.operands[i].file = (uint8_t)cell_file(cells[i]);
    }
  renamed.text = respell(arena, instruction, renamed.operands);
  return renamed;
}

const char *instruction_without_vectors(Arena *arena, const Instruction *instruction) {
  return respell(arena, instruction, NULL);
}
