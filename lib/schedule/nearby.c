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
  nearby->cell_count = cells_renumber(arena, code, count, region->cell_count);
  return nearby;
}
