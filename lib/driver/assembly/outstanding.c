#include "driver/assembly/outstanding.h"

#include "analysis/check.h"
#include "isa/operands.h"

enum { EVERY_SPACE = (1 << SPACE_COUNT) - 1, EVERY_COUNTER = (1 << COUNTER_COUNT) - 1 };

// Code that we do not see, or an instruction that we do not fully know, may load any register.
static bool hides_results(const Machine *machine, const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  if (check_unmodelled(machine, instruction))
    return true;
  // A message or a barrier may answer on a counter.
  if (!opcode_has(opcode, TRAIT_SIDE_EFFECTS) || opcode->operation == OP_GET_PC ||
      opcode->operation == OP_GET_HARDWARE_REGISTER)
    return false;
  FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
    if (cell != CELL_MODE && cell != CELL_M0)
      return true;
  return false;
}

static bool is_cache_control(const Machine *machine, const Instruction *instruction) {
  return instruction->opcode->kind == KIND_GLOBAL &&
         !effects_of(machine->wait_encoding, instruction).counters;
}

Effects outstanding_effects(const Machine *machine, const Instruction *instruction) {
  Effects effects = effects_of(machine->wait_encoding, instruction);
  if (effects.waits)
    return (Effects){0};
  if (effects.ordered)
    effects.reads = effects.writes = EVERY_SPACE;
  // A cache control may count anywhere.
  if (is_cache_control(machine, instruction) || hides_results(machine, instruction))
    effects.counters = EVERY_COUNTER;
  return effects;
}

bool outstanding_is_wide(const Instruction *load) {
  return instruction_has_result(load) && instruction_result(load)->count > 2;
}

static const Flight anything = {
    .any = true, .hidden = true, .effects = {.reads = EVERY_SPACE, .writes = EVERY_SPACE}};

// Returns whether the flight grew.
static bool unite(Flight *flight, const Flight *other) {
  Word added = (Word)(other->any > flight->any) | (other->hidden > flight->hidden) |
               (other->unseen > flight->unseen) | (other->narrow > flight->narrow) |
               (other->controls_cache > flight->controls_cache) |
               (other->effects.reads & ~flight->effects.reads) |
               (other->effects.writes & ~flight->effects.writes);
  flight->any |= other->any;
  flight->narrow |= other->narrow;
  flight->hidden |= other->hidden;
  flight->unseen |= other->unseen;
  flight->controls_cache |= other->controls_cache;
  flight->effects.reads |= other->effects.reads;
  flight->effects.writes |= other->effects.writes;
  for (size_t i = 0; i < COUNT_OF(flight->sources); i++) {
    added |= other->sources[i] & ~flight->sources[i];
    flight->sources[i] |= other->sources[i];
  }
  return added != 0;
}

void outstanding_step(const Machine *machine, Outstanding *outstanding,
                      const Instruction *instruction) {
  Effects effects = outstanding_effects(machine, instruction);
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    Flight *flight = &outstanding->on[counter];
    if (wait_has(instruction->wait, counter) && !instruction->wait.count[counter])
      *flight = (Flight){0};
    else if (wait_has(instruction->wait, counter) && flight->unseen) // it counts another's loads
      unite(flight, &anything);
    if (!(effects.counters >> counter & 1))
      continue;
    Flight own = {.any = true,
                  .narrow = !outstanding_is_wide(instruction),
                  .controls_cache = is_cache_control(machine, instruction),
                  .effects = effects};
    FOR_EACH_CELL (cell, instruction, OPERAND_READ)
      bitset_add(own.sources, cell);
    unite(flight, &own);
    if (hides_results(machine, instruction))
      unite(flight, &anything);
    flight->unseen = false;
  }
}

Outstanding *outstanding_solve(Arena *arena, const Machine *machine, const Function *function,
                               const Gates *gates) {
  uint32_t count = function->blocks.count;
  Outstanding *entries = NEW(arena, Outstanding, count);
  Word *stale = bitset_create(arena, count);
  for (uint32_t b = 0; b < count; b++) {
    bitset_add(stale, b);
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
      entries[b].on[counter] =
          gates->entered[b] ? anything : (Flight){.unseen = b == 0 && !function->is_kernel};
  }
  // The lowest block goes first, so that a loop settles before the code below it is visited.
  for (uint32_t b = 0; (b = bitset_next(stale, bitset_words(count), b)) != NONE;) {
    const Block *block = &function->blocks.items[b];
    bitset_remove(stale, b);
    Outstanding outstanding = entries[b];
    for (uint32_t i = block->first; i < block->end; i++)
      outstanding_step(machine, &outstanding, &function->instructions.items[i]);
    for (uint32_t i = 0; i < block->successors.count; i++) {
      uint32_t next = block->successors.items[i];
      for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (unite(&entries[next].on[counter], &outstanding.on[counter])) {
          bitset_add(stale, next);
          b = MINIMUM(b, next);
        }
    }
  }
  return entries;
}
