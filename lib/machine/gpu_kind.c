#include "machine/gpu_kind.h"

#include "isa/operands.h"
#include "machine/bounds/bound.h"
#include "machine/targets/figures.h"
#include "machine/timing/distance.h"
#include "machine/timing/timing.h"

static const Observer *const need_observers[] = {&wait_counter_observer, &wait_state_observer,
                                                 NULL};
static const Observer *const timing_observers[] = {
    &completion_observer, &alu_observer, &matrix_observer, &lds_observer, &global_observer,
    &issue_observer,      NULL};

static void prepare(Arena *arena, Setup *setup) {
  setup->by_opcode = demands_create(arena, setup->machine, setup->opcodes);
  setup->slot = (int32_t)gpu_figures(setup->machine)->slot_clocks;
}

static Timing timing_of(const Model *model, const Instruction *instruction) {
  return demand_timing(model_figures(model), model_demand(model, instruction), instruction);
}

static int32_t distance_between(const Model *model, const Instruction *producer,
                                const Instruction *consumer) {
  Delays delays = {.wait_states = true,
                   .own_wait = true,
                   .result = instruction_feeds(producer, consumer),
                   .wait_slot = true};
  return distance_with(model, producer, consumer, delays);
}

static const Machine *at_pace(Arena *arena, const Machine *machine, uint32_t percent) {
  GpuFigures *paced = gpu_amend(arena, &machine);
  paced->memory_latency = paced->memory_latency * percent / 100;
  paced->lds.latency = paced->lds.latency * percent / 100;
  paced->bank_conflicts = MAXIMUM(1, paced->bank_conflicts * percent / 100);
  paced->known_conflicts = paced->known_conflicts * percent / 100;
  return machine;
}

const MachineKind gpu_kind = {.has_waves = true,
                              .need_observers = need_observers,
                              .timing_observers = timing_observers,
                              .prepare = prepare,
                              .timing = timing_of,
                              .distance = distance_between,
                              .bound = gpu_bound,
                              .at_pace = at_pace,
                              .write = figures_write};
