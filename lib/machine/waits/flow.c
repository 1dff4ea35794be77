#include "machine/waits/flow.h"

#include "support/bitset.h"

FlowPoint flow_save(Arena *arena, const Flow *flow) {
  return (FlowPoint){counters_save(arena, flow->counters), hazards_save(arena, flow->hazards)};
}

bool flow_absorb(Flow *flow, FlowPoint point) {
  if (!point.counters)
    return false;
  bool changed = counters_absorb(flow->counters, point.counters);
  return hazards_absorb(flow->hazards, point.hazards) || changed;
}

void flow_restore(Flow *flow, FlowPoint point) {
  wait_counter_observer.reset(flow->counters);
  wait_state_observer.reset(flow->hazards);
  flow_absorb(flow, point);
}

void flow_observe(Flow *flow, const Instruction *instruction, Needs needs) {
  Cost cost = {.needs = needs};
  wait_counter_observer.observe(flow->counters, instruction, &cost);
  wait_state_observer.observe(flow->hazards, instruction, &cost);
}

void flow_supply(Flow *flow, Needs needs) {
  counters_supply(flow->counters, needs.wait);
  hazards_supply(flow->hazards, needs);
}

Lack flow_step(Flow *flow, const Instruction *instruction) {
  bool cautious = flow->mending == MEND_CAUTIOUS, backed = flow->mending == MEND_BACKED;
  PendingLoads loads = counters_find(flow->counters, instruction);
  WaitCounts wait = loads.wait;
  wait.counters &= backed ? loads.backed : ~0U;
  if (wait.counters && flow->mending != MEND_NONE)
    hazards_await(flow->hazards, wait);
  Hazards hazards = hazards_find(flow->hazards, instruction, wait.counters != 0);
  Lack lack = {loads,
               cautious ? hazards_largest(&hazards) : hazards.padding,
               cautious ? hazards.dependency : hazards.usual_dependency,
               hazards.replay,
               hazards.backed,
               hazards.backed_dependency};
  Needs needs = hazard_cure(flow->hazards, backed ? lack.backed : lack.padding);
  needs.wait = wait;
  needs.dependency_counters = (uint8_t)(backed ? lack.backed_dependency : lack.dependency).cure;
  // No backed rule depends on translations, so one report is enough.
  needs.translations = hazards.replay.rule != NULL;
  flow_observe(flow, instruction, flow->mending == MEND_NONE ? (Needs){0} : needs);
  return lack;
}

// The lowest block goes first, so that a loop settles before the code below it is visited.
static void settle(Flow *flow, const Function *function, Word *stale) {
  uint32_t words = bitset_words(function->blocks.count);
  for (uint32_t b = 0; (b = bitset_next(stale, words, b)) != NONE;) {
    const Block *block = &function->blocks.items[b];
    bitset_remove(stale, b);
    if (!block->successors.count)
      continue;
    flow_restore(flow, flow->entries[b]);
    for (uint32_t i = block->first; i < block->end; i++)
      flow_step(flow, &function->instructions.items[i]);
    FlowPoint exit = flow_save(flow->arena, flow);
    for (uint32_t i = 0; i < block->successors.count; i++) {
      uint32_t next = block->successors.items[i];
      FlowPoint *entry = &flow->entries[next];
      flow_restore(flow, *entry);
      if (!flow_absorb(flow, exit))
        continue;
      *entry = entry->counters ? flow_save(flow->arena, flow) : exit;
      bitset_add(stale, next);
      b = MINIMUM(b, next);
    }
  }
}

Flow flow_create(Arena *arena, const Machine *machine, const Function *function, Mending mending) {
  Setup setup = {
      .machine = machine, .opcodes = function->opcodes, .cell_count = function->cell_count};
  Flow flow = {arena,
               machine,
               mending,
               wait_counter_observer.create(arena, &setup),
               wait_state_observer.create(arena, &setup),
               NULL};
  hazards_follow(flow.hazards, function);
  return flow;
}

void flow_settle(Flow *flow, const Function *function) {
  uint32_t count = function->blocks.count;
  flow->entries = NEW(flow->arena, FlowPoint, count);
  Word *stale = bitset_create(flow->arena, count);
  for (uint32_t b = 0; b < count; b++)
    bitset_add(stale, b);
  settle(flow, function, stale);
}

Flow flow_solve(Arena *arena, const Machine *machine, const Function *function, Mending mending) {
  Flow flow = flow_create(arena, machine, function, mending);
  flow_settle(&flow, function);
  return flow;
}

void flow_update(Flow *flow, const Function *function, uint32_t block) {
  Word *stale = bitset_create(flow->arena, function->blocks.count);
  bitset_add(stale, block);
  settle(flow, function, stale);
}

typedef struct Probe {
  Arena *scratch;
  Flow *flow;
  const Function *function;
  uint32_t steps_left;
} Probe;

// `distance` counts the instructions since the start, and `passed` what they are worth to a hazard.
static uint32_t probe_paths(Probe *probe, const Block *block, uint32_t index, uint32_t distance,
                            uint32_t passed) {
  Flow *flow = probe->flow;
  bool by_vector = hazard_counts_vector_instructions(flow->machine);
  uint32_t worst = 0;
  if (probe->steps_left < 1 + MINIMUM(block->end - index, HAZARD_WINDOW))
    return NONE;
  probe->steps_left -= 1 + MINIMUM(block->end - index, HAZARD_WINDOW);
  for (; index < block->end && distance < HAZARD_WINDOW; index++) {
    const Instruction *instruction = &probe->function->instructions.items[index];
    Hazards hazards = hazards_find_across(flow->hazards, instruction, passed);
    if (hazards.dependency.rule || opcode_has(instruction->opcode, TRAIT_UNMODELLED))
      return NONE;
    Hazard largest = hazards_largest(&hazards);
    worst = MAXIMUM(worst, largest.required - largest.present);
    uint32_t position = hazards_position(flow->hazards);
    flow_observe(flow, instruction, (Needs){0});
    passed += hazards_position(flow->hazards) - position;
    Kind kind = instruction->opcode->kind;
    distance += by_vector ? kind >= KIND_VECTOR && kind <= KIND_MATRIX : kind != KIND_NONE;
  }
  if (distance >= HAZARD_WINDOW || !hazards_open(flow->hazards))
    return worst;
  FlowPoint exit = flow_save(probe->scratch, flow);
  for (uint32_t i = 0; i < block->successors.count && worst != NONE; i++) {
    const Block *next = &probe->function->blocks.items[block->successors.items[i]];
    flow_restore(flow, exit);
    uint32_t beyond = probe_paths(probe, next, next->first, distance, passed);
    worst = MAXIMUM(worst, beyond);
  }
  return worst;
}

uint32_t flow_shortfall(Flow *flow, const Function *function, uint32_t block, uint32_t index) {
  enum { MOST_STEPS = 1024 };
  Probe probe = {arena_scratch(flow->arena), flow, function, MOST_STEPS};
  uint32_t shortfall = probe_paths(&probe, &function->blocks.items[block], index, 0, 0);
  arena_destroy(probe.scratch);
  return shortfall;
}
