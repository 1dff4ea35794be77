#include "isa/instruction.h"

#include "support/bitset.h"

#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

// Each bank of registers, under LLVM's name and the assembler's.
static const struct {
  const char *llvm_name, *name;
  uint32_t cell, count;
} banks[] = {
    {"VGPR", "v", CELL_VGPR, 1024},
    {"AGPR", "a", CELL_AGPR, 256},
    {"SGPR", "s", CELL_SGPR, 106},
    {"VCC", "vcc", CELL_VCC, 2},
    {"TTMP", "ttmp", CELL_TTMP, 16},
    {"M0", "m0", CELL_M0, 1},
    {"EXEC", "exec", CELL_EXEC, 2},
    {"SCC", "scc", CELL_SCC, 1},
    {"SRC_SCC", "scc", CELL_SCC, 1},
    {"SRC_VCCZ", "vcc", CELL_VCC, 1},
    {"SRC_EXECZ", "exec", CELL_EXEC, 1},
    {"MODE", "mode", CELL_MODE, 1},
    {"FLAT_SCR", "flat_scratch", CELL_FLAT_SCRATCH, 2},
};

RegisterFile cell_file(uint32_t physical_cell) {
  if (physical_cell < CELL_AGPR)
    return FILE_VGPR;
  if (physical_cell < CELL_SGPR)
    return FILE_AGPR;
  return physical_cell < CELL_SCC ? FILE_SGPR : FILE_SPECIAL;
}

uint32_t cell_from_llvm_name(const char *name) {
  for (size_t i = 0; i < COUNT_OF(banks); i++) {
    if (!starts_with(name, banks[i].llvm_name))
      continue;
    const char *rest = name + strlen(banks[i].llvm_name);
    if (banks[i].count <= 2)
      return banks[i].cell +
             (banks[i].count == 2 && starts_with(rest, "_HI") && !starts_with(rest, "_HI16"));
    unsigned long number = strtoul(rest, NULL, 10);
    if (isdigit((unsigned char)*rest) && number < banks[i].count)
      return banks[i].cell + (uint32_t)number;
  }
  return CELL_OTHER;
}

bool register_is_null(const char *name) { return starts_with(name, "SGPR_NULL"); }

bool register_is_half(const char *name) {
  const char *last = strrchr(name, '_');
  return last && (strcmp(last, "_LO16") == 0 || strcmp(last, "_HI16") == 0);
}

static uint32_t occurrences(const char *text, const char *part) {
  uint32_t count = 0;
  for (; (text = strstr(text, part)); text++)
    count++;
  return count;
}

// A tuple is named after all its members, as VGPR2_VGPR3 is.
NamedRegister register_from_llvm_name(const char *name, uint32_t wave_size) {
  NamedRegister named = {0};
  if (register_is_null(name))
    return named;
  named.cell = strstr(name, "LDS_DIRECT") ? CELL_M0 : cell_from_llvm_name(name);
  named.is_derived = strstr(name, "LDS_DIRECT") || strstr(name, "VCCZ") || strstr(name, "EXECZ");
  named.is_half = register_is_half(name);
  bool is_mask = named.cell == CELL_VCC || named.cell == CELL_EXEC;
  if (is_mask && starts_with(name, "SRC_"))
    named.count = (uint16_t)(wave_size / 32);
  else if (is_mask || named.cell == CELL_FLAT_SCRATCH)
    named.count = strstr(name, "_LO") ? 1 : 2;
  else
    named.count = (uint16_t)MAXIMUM(occurrences(name, "GPR") + occurrences(name, "TTMP"), 1);
  return named;
}

static void describe_register(Text *text, const Operand *operand) {
  if (operand->cell >= CELL_FIRST_VIRTUAL) {
    text_print(text, "%%%" PRId64, operand->value);
    return;
  }
  for (size_t i = 0; i < COUNT_OF(banks); i++) {
    uint32_t first = operand->cell - banks[i].cell;
    if (first >= banks[i].count)
      continue;
    text_print(text, "%s", banks[i].name);
    if (banks[i].count > 2 && operand->count > 1)
      text_print(text, "[%u:%u]", first, first + operand->count - 1);
    else if (banks[i].count > 2)
      text_print(text, "%u", first);
    return;
  }
  text_print(text, "special");
}

const char *operand_describe(Arena *arena, const Operand *operand) {
  Text text = {.arena = arena};
  describe_register(&text, operand);
  return text_string(&text);
}

// Cells keep their order, so each operand is still a range.
uint32_t cells_renumber(Arena *arena, Instruction *code, uint32_t count, uint32_t cell_count) {
  if (cell_count <= CELL_FIRST_VIRTUAL)
    return cell_count;
  Word *used = bitset_create(arena, cell_count);
  for (const Instruction *instruction = code; instruction < code + count; instruction++)
    for (uint32_t i = 0; i < instruction->operand_count; i++)
      for (uint32_t k = 0; k < instruction->operands[i].count; k++)
        bitset_add(used, instruction->operands[i].cell + k);
  uint32_t words = bitset_words(cell_count), next = CELL_FIRST_VIRTUAL;
  uint32_t *first_of = NEW(arena, uint32_t, words);
  _Static_assert(CELL_FIRST_VIRTUAL % 64 == 0, "virtual cells start a word");
  for (uint32_t word = CELL_FIRST_VIRTUAL / 64; word < words; word++) {
    first_of[word] = next;
    next += (uint32_t)__builtin_popcountll(used[word]);
  }
  for (Instruction *instruction = code; instruction < code + count; instruction++) {
    instruction->operands = COPY(arena, Operand, instruction->operands, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
      Operand *operand = &instruction->operands[i];
      if (!operand_is_virtual(operand))
        continue;
      Word lower = used[operand->cell / 64] & (((Word)1 << operand->cell % 64) - 1);
      operand->cell = first_of[operand->cell / 64] + (uint32_t)__builtin_popcountll(lower);
    }
  }
  return next;
}
