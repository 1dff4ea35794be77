#include "driver/compiler/final/shadows.h"

#include "machine/gpu.h"
#include "machine/timing/demand.h"

typedef struct Trip {
  const Demand *demands;
  const Instruction *code;
  uint32_t count;
} Trip;

// The clocks that the wave has to spare between matrix instruction `index` and the next.
static int32_t room_below(const Trip *trip, uint32_t index) {
  int32_t room = demand_of(trip->demands, &trip->code[index])->pipe;
  for (uint32_t i = index;
       i < trip->count && (i == index || trip->code[i].opcode->kind != KIND_MATRIX); i++)
    room -= demand_issue(demand_of(trip->demands, &trip->code[i]), &trip->code[i]);
  return room;
}

// Whether so many clocks of matrix work lie between the wait and the latest load that it forces.
static bool has_had_time(const Trip *trip, uint32_t wait, int32_t clocks) {
  uint32_t later = trip->code[wait].wait.count[COUNTER_LOAD];
  for (uint32_t back = 2; back < trip->count && clocks > 0; back++) {
    const Instruction *earlier = &trip->code[(wait + trip->count - back) % trip->count];
    const Demand *demand = demand_of(trip->demands, earlier);
    if (demand_counters(demand, earlier) >> COUNTER_LOAD & 1 && !later--)
      return false;
    clocks -= demand->pipe;
  }
  return clocks <= 0;
}

static bool waits_for_loads_only(const Instruction *instruction) {
  return opcode_has(instruction->opcode, TRAIT_WAIT) &&
         instruction->wait.counters == 1U << COUNTER_LOAD;
}

static void lift_waits(Arena *arena, const GpuFigures *gpu, const Trip *trip,
                       ReplacementList *lifts) {
  int32_t slot = (int32_t)gpu->slot_clocks, room_above = 0;
  for (uint32_t i = 0; i + 1 < trip->count; i++) {
    const Instruction *matrix = &trip->code[i], *wait = matrix + 1;
    if (matrix->opcode->kind != KIND_MATRIX)
      continue;
    int32_t room = room_below(trip, i);
    if (room < 0 && room_above >= slot && waits_for_loads_only(wait) &&
        !((matrix->flags | wait->flags) & INSTRUCTION_BUNDLED) &&
        !opcode_has(matrix->opcode, TRAIT_INLINE_ASM) &&
        !opcode_has(wait->opcode, TRAIT_INLINE_ASM) &&
        has_had_time(trip, i + 1, (int32_t)gpu->memory_latency)) {
      Replacement lift = {matrix->id, wait->id + 1, {0}};
      APPEND(arena, &lift.code, *wait);
      APPEND(arena, &lift.code, *matrix);
      APPEND(arena, lifts, lift);
    }
    room_above = room;
  }
}

ReplacementList shadows_lift_waits(Arena *arena, const Machine *machine, const Function *function) {
  const Demand *demands = demands_create(arena, machine, function->opcodes);
  ReplacementList lifts = {0};
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    const Block *block = &function->blocks.items[b];
    Trip trip = {demands, function->instructions.items + block->first, block->end - block->first};
    if (block->loop != NONE && function->loops.items[block->loop].blocks.count == 1)
      lift_waits(arena, gpu_figures(machine), &trip, &lifts);
  }
  return lifts;
}
