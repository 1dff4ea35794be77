#include "machine/estimate/uses.h"

enum { HIGHEST_PRIORITY = 3 };

static void choose_gates(const GpuFigures *gpu, const Instruction *instruction, Use *use) {
  const Demand *demand = use->demand;
  if (demand->matrix || demand->shadow >= SHADOW_VECTOR) {
    use->way = GATE_VECTOR;
    use->way_clocks = use->issue;
  } else if (demand->alu == ALU_SCALAR || instruction->opcode->kind == KIND_SCALAR_MEMORY) {
    use->way = GATE_SCALAR;
    use->way_clocks = (int32_t)gpu->slot_clocks;
  } else if (demand->shadow == SHADOW_MEMORY) {
    use->way = GATE_MEMORY;
  }
  if (demand->matrix) {
    use->unit = GATE_MATRIX;
    use->unit_clocks = demand->pipe;
  } else if (demand->alu != ALU_CLASS_COUNT) {
    use->unit = demand->alu;
    use->unit_clocks = (int32_t)gpu->alu[demand->alu].interval;
  }
}

static void share_memory(const GpuFigures *gpu, int32_t simds, int32_t pair, Use *use) {
  const Demand *demand = use->demand;
  const LdsStages *stages = &demand->lds_stages;
  if (demand->global.count) {
    use->unit = GATE_GLOBAL;
    use->unit_clocks = (int32_t)gpu->slot_clocks;
    use->service = demand->global.service * simds;
    use->latency = MAXIMUM((int32_t)gpu->memory_latency, use->service);
  } else if (demand->lds.count) {
    use->unit = GATE_LDS;
    use->unit_clocks = stages->port * pair;
    use->service = MAXIMUM(stages->banks * simds, stages->outward * pair);
    use->latency = stages->lead + (int32_t)gpu->lds.latency;
  }
}

Uses uses_of_trip(Arena *arena, const Setup *lone, int32_t branch_delay, const Path *path,
                  Launch launch) {
  const GpuFigures *gpu = gpu_figures(lone->machine);
  uint32_t simds = MINIMUM(launch.waves, gpu->simds_per_cu), pair = MINIMUM(simds, 2);
  Use *all = NEW(arena, Use, path->count);
  for (uint32_t node = 0; node < path->count; node++) {
    const Instruction *instruction = path->instructions[node];
    const Demand *demand = demand_of(lone->by_opcode, instruction);
    int32_t issue = demand_issue(demand, instruction);
    uint32_t counters = demand_counters(demand, instruction);
    Use use = {.issue = issue + (path->taken[node] ? branch_delay : 0),
               .latency = issue - demand->issue + demand->latency,
               .way = GATE_NONE,
               .unit = GATE_NONE,
               .shadow = demand->matrix ? SHADOW_ANY : demand->shadow,
               .blocks = demand->waits_last && instruction->wait.counters & counters,
               .priority = -1,
               .demand = demand};
    if (demand->sets_priority && instruction->operand_count)
      use.priority = (int8_t)(instruction->operands[0].value & HIGHEST_PRIORITY);
    choose_gates(gpu, instruction, &use);
    share_memory(gpu, (int32_t)simds, (int32_t)pair, &use);
    use.plain = use.unit < GATE_MATRIX && !counters && !demand->arrives && !demand->awaits &&
                use.priority < 0;
    all[node] = use;
  }
  int32_t release = (int32_t)gpu->barrier_clocks - (int32_t)gpu->barrier_arrival - lone->slot;
  return (Uses){all,
                lone->slot,
                launch.workgroup_waves > 1 ? MAXIMUM(release, 0) : 0,
                MAXIMUM(gpu->lds.queue / pair, 1),
                MAXIMUM(gpu->global.queue / simds, 1),
                (int32_t)(gpu->global.bytes_in_flight / simds)};
}

int32_t uses_busiest(const Uses *uses, uint32_t count) {
  int64_t closed[GATE_COUNT] = {0}, served[GATE_COUNT] = {0}, in_flight = 0;
  for (const Use *use = uses->of; use < uses->of + count; use++) {
    PathDemand global = use->demand->global;
    closed[use->way] += use->way_clocks;
    closed[use->unit] += use->unit_clocks;
    served[use->unit] += (int64_t)use->service * MAXIMUM(global.count, 1);
    in_flight += (int64_t)global.count * global.size * use->latency;
  }
  int64_t most = in_flight / MAXIMUM(uses->global_window, 1);
  for (int gate = 0; gate < GATE_COUNT; gate++)
    most = MAXIMUM(most, MAXIMUM(closed[gate], served[gate]));
  return (int32_t)MINIMUM(most, INT32_MAX);
}
