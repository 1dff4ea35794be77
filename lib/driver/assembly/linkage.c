#include "driver/assembly/linkage.h"

#include "isa/operands.h"
#include "program/address.h"

static const Instruction *last_of(const Function *function, uint32_t b) {
  return &function->instructions.items[function->blocks.items[b].end - 1];
}

// Nothing follows the last function of a file.
static bool runs_on(const Assembly *assembly, uint32_t index) {
  const Function *function = assembly->functions.items[index];
  return index + 1 < assembly->functions.count &&
         !opcode_has(last_of(function, function->blocks.count - 1)->opcode, TRAIT_NO_FALL_THROUGH);
}

static bool is_left(const Assembly *assembly, uint32_t index, uint32_t b) {
  const Function *function = assembly->functions.items[index];
  const Opcode *opcode = last_of(function, b)->opcode;
  bool is_last = b + 1 == function->blocks.count;
  if (is_last && runs_on(assembly, index))
    return true;
  if (opcode->operation == OP_END_PROGRAM ||
      !opcode_has(opcode, TRAIT_BRANCH | TRAIT_NO_FALL_THROUGH))
    return false;
  bool falls = !is_last && !opcode_has(opcode, TRAIT_NO_FALL_THROUGH);
  return function->blocks.items[b].successors.count <= falls || address_jumps(opcode);
}

static bool is_getpc(const Instruction *instruction) {
  return address_reads_pc(instruction->opcode);
}

static bool has_symbol(const Instruction *instruction) {
  return instruction->flags & INSTRUCTION_SYMBOLIC &&
         !opcode_has(instruction->opcode, TRAIT_BRANCH);
}

uint32_t linkage_last_relative(const Function *function, uint32_t index) {
  const Instruction *code = function->instructions.items;
  if (!is_getpc(&code[index]))
    return NONE;
  uint32_t last = NONE;
  bool straight = true;
  for (uint32_t i = index + 1; i < function->instructions.count && !is_getpc(&code[i]); i++) {
    if (has_symbol(&code[i]) && (straight || code[i].modifiers & MODIFIER_SPECIFIER))
      last = i;
    straight &= !opcode_has(code[i].opcode, TRAIT_BRANCH | TRAIT_CALL | TRAIT_NO_FALL_THROUGH);
  }
  return last;
}

// The assembler mends an offset that it makes from a symbol, and no other. A directive in the
// sequence may be an alignment, whose size follows that of all the code above it.
static bool counts_bytes(const Function *function, const Origin *origins, uint32_t index) {
  const Instruction *code = function->instructions.items;
  if (!is_getpc(&code[index]))
    return origins[index].encoded && opcode_has(code[index].opcode, TRAIT_BRANCH | TRAIT_CALL);
  uint32_t last = linkage_last_relative(function, index);
  if (last == NONE || origins[last].directives_above != origins[index].directives_above)
    return true;
  for (uint32_t i = index + 1; !has_symbol(&code[i]); i++)
    FOR_EACH_CELL (cell, &code[i], OPERAND_READ)
      if (cell == instruction_result(&code[index])->cell)
        return true;
  return false;
}

Linkage linkage_find(const Assembly *assembly) {
  Linkage linkage = {assembly, false, NULL};
  for (uint32_t index = 0; index < assembly->functions.count; index++) {
    const Function *function = assembly->functions.items[index];
    for (uint32_t b = 0; b < function->blocks.count; b++)
      linkage.has_transfers |= is_left(assembly, index, b);
    for (uint32_t i = 0; i < function->instructions.count; i++) {
      const Instruction *instruction = &function->instructions.items[i];
      linkage.has_transfers |= opcode_has(instruction->opcode, TRAIT_CALL);
      if (assembly->text && !linkage.counts_bytes &&
          counts_bytes(function, assembly->origins[index], i))
        linkage.counts_bytes = instruction;
    }
  }
  return linkage;
}

Gates linkage_gates(Arena *arena, const Linkage *linkage, uint32_t index) {
  const Assembly *assembly = linkage->assembly;
  const Function *function = assembly->functions.items[index];
  uint32_t count = function->blocks.count;
  Gates gates = {NEW(arena, bool, count), NEW(arena, bool, count), false};
  for (uint32_t b = 0; b < count; b++) {
    const Block *block = &function->blocks.items[b];
    gates.entered[b] = b ? !block->predecessors.count || block->address_taken
                         : (!function->is_kernel && linkage->has_transfers) ||
                               (index && runs_on(assembly, index - 1));
    gates.left[b] = is_left(assembly, index, b);
    gates.any |= gates.entered[b] || gates.left[b];
  }
  return gates;
}
