// Follows the low halves of code addresses through the SGPRs, from s_getpc_b64 to the calls.
#include "program/callees.h"

#include "isa/operands.h"
#include "program/address.h"
#include "support/bitset.h"

#include <string.h>

enum { REGISTERS = CELL_TTMP - CELL_SGPR, MOST_PLACES = 63, MOST_BLOCKS = 1 << 16 };
static const uint64_t unknown = (uint64_t)1 << MOST_PLACES;

typedef struct Registers {
  uint64_t of[REGISTERS]; // the places that each may point to
} Registers;

static uint64_t bit_for(Arena *arena, ReferenceList *places, Reference reference) {
  uint32_t p = 0;
  while (p < places->count && (places->items[p].function != reference.function ||
                               places->items[p].block != reference.block))
    p++;
  if (p == places->count && p < MOST_PLACES)
    APPEND(arena, places, reference);
  return (uint64_t)1 << p;
}

static uint64_t held(const Registers *registers, const Operand *operand) {
  return operand->count && operand->cell - CELL_SGPR < REGISTERS
             ? registers->of[operand->cell - CELL_SGPR]
             : unknown;
}

// `made` has the place that each s_getpc_b64 and each direct call refers to, or 0. The reference
// includes the offset, so the first addition behind s_getpc_b64 leaves it as it is.
static void run_block(Callees *callees, const uint64_t *made, const Block *block,
                      Registers *registers) {
  uint32_t unfinished = NONE;
  for (uint32_t i = block->first; i < block->end; i++) {
    const Instruction *instruction = &callees->function->instructions.items[i];
    Operation operation = instruction->opcode->operation;
    bool calls = opcode_has(instruction->opcode, TRAIT_CALL), gets = operation == OP_GET_PC;
    bool moves =
        instruction->opcode->kind == KIND_SCALAR && instruction->opcode->properties & PROPERTY_MOVE;
    uint64_t value = gets && made[i] ? made[i] : unknown;
    if (calls)
      callees->sets[i] = made[i] ? made[i] : held(registers, instruction_target(instruction));
    if (moves)
      value = held(registers, instruction_source(instruction, 0));
    if (operation >= OP_ADD && operation <= OP_ADD_64 &&
        instruction_result(instruction)->cell == unfinished) {
      unfinished = NONE;
      continue;
    }
    FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
      if (cell - CELL_SGPR < REGISTERS) {
        registers->of[cell - CELL_SGPR] = value;
        unfinished = gets && value != unknown ? cell : cell == unfinished ? NONE : unfinished;
        value = unknown;
      }
  }
}

static void settle(Arena *scratch, Callees *callees, const uint64_t *made) {
  const Function *function = callees->function;
  Registers *entries = NEW(scratch, Registers, function->blocks.count);
  uint32_t words = bitset_words(function->blocks.count);
  Word *stale = bitset_create(scratch, function->blocks.count);
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    const Block *block = &function->blocks.items[b];
    bitset_add(stale, b);
    for (uint32_t r = 0; (!b || block->address_taken) && r < REGISTERS; r++)
      entries[b].of[r] = unknown;
  }
  for (uint32_t b = 0; (b = bitset_next(stale, words, b)) != NONE;) {
    const Block *block = &function->blocks.items[b];
    bitset_remove(stale, b);
    Registers exit = entries[b];
    run_block(callees, made, block, &exit);
    for (uint32_t i = 0; i < block->successors.count; i++) {
      uint32_t next = block->successors.items[i];
      Registers before = entries[next];
      bitset_unite(entries[next].of, exit.of, REGISTERS);
      if (memcmp(&before, &entries[next], sizeof before) != 0) {
        bitset_add(stale, next);
        b = MINIMUM(b, next);
      }
    }
  }
}

Callees callees_find(Arena *arena, const Function *function) {
  Callees callees = {function, .sets = NEW(arena, uint64_t, function->instructions.count)};
  if (!function->references.count || function->blocks.count > MOST_BLOCKS)
    return callees;
  Arena *scratch = arena_scratch(arena);
  uint64_t *made = NEW(scratch, uint64_t, function->instructions.count);
  for (uint32_t i = 0; i < function->references.count; i++) {
    Reference reference = function->references.items[i];
    made[reference.instruction] |= bit_for(arena, &callees.places, reference);
  }
  settle(scratch, &callees, made);
  arena_destroy(scratch);
  return callees;
}

ReferenceList callees_at(Arena *arena, const Callees *callees, const Instruction *call) {
  ReferenceList targets = {0};
  uint64_t set = callees->sets[call->id];
  for (uint32_t p = 0; !(set & unknown) && p < callees->places.count; p++)
    if (set >> p & 1)
      APPEND(arena, &targets, callees->places.items[p]);
  return targets;
}
