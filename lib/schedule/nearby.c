#include "schedule/nearby.h"

#include "schedule/heuristics.h"

static bool awaits_workgroup(const Instruction *instruction) {
  return instruction->opcode->operation == OP_BARRIER ||
         instruction->opcode->operation == OP_BARRIER_WAIT;
}

// The instructions of the rest of the trip to leave out, from `*first` on. They hold an even number
// of barriers, so that each cluster of a ping-pong loop still meets one of the other kind.
static uint32_t find_gap(const Region *region, uint32_t *first) {
  uint32_t kept = heuristics.context, barriers = 0, gap = 0;
  *first = MINIMUM(kept, region->rest_of_trip_count);
  for (uint32_t i = kept; i + kept < region->rest_of_trip_count; i++) {
    barriers += awaits_workgroup(&region->rest_of_trip[i]);
    gap = barriers % 2 ? gap : i + 1 - kept;
  }
  return gap;
}

// Cells keep their order, so each operand is still a range.
static uint32_t renumber_cells(Arena *arena, Instruction *code, uint32_t count,
                               uint32_t cell_count) {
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

const Region *nearby_region(Arena *arena, const Region *region) {
  Region *nearby = COPY(arena, Region, region, 1);
  uint32_t first, gap = find_gap(region, &first);
  nearby->rest_of_trip_count -= gap;
  uint32_t count = region->count + nearby->rest_of_trip_count;
  Instruction *code = NEW(arena, Instruction, count);
  for (uint32_t i = 0; i < region->count; i++)
    code[i] = region->instructions[i];
  for (uint32_t i = 0; i < nearby->rest_of_trip_count; i++)
    code[region->count + i] = region->rest_of_trip[i < first ? i : i + gap];
  nearby->instructions = code;
  nearby->rest_of_trip = code + region->count;
  nearby->live_out = nearby->asm_loaded = NULL;
  if (region->cell_count > CELL_FIRST_VIRTUAL)
    nearby->cell_count = renumber_cells(arena, code, count, region->cell_count);
  return nearby;
}
