#include "machine/flow.h"

#include "support/bitset.h"

FlowPoint flow_save(Arena *arena, const Flow *flow) {
  return (FlowPoint){counters_save(arena, flow->counters), hazards_save(arena, flow->hazards)};
}

static bool absorb(Flow *flow, FlowPoint point) {
  if (!point.counters)
    return false;
  bool changed = counters_absorb(flow->counters, point.counters);
  return hazards_absorb(flow->hazards, point.hazards) || changed;
}

void flow_restore(Flow *flow, FlowPoint point) {
  wait_counter_observer.reset(flow->counters);
  wait_state_observer.reset(flow->hazards);
  absorb(flow, point);
}

Lack flow_lack(const Flow *flow, const Instruction *instruction) {
  PendingLoads loads = counters_find(flow->counters, instruction);
  return (Lack){loads, hazards_find(flow->hazards, instruction, loads.wait.counters != 0)};
}

Needs flow_cure(const Flow *flow, Hazard hazard) {
  uint8_t lacking = hazard.cure ? 0 : (uint8_t)(hazard.required - hazard.present);
  bool by_vector = hazard_counts_vector_instructions(flow->machine);
  return (Needs){.wait_states = by_vector ? 0 : lacking,
                 .vector_gaps = by_vector ? lacking : 0,
                 .dependency_counters = (uint8_t)hazard.cure};
}

void flow_observe(Flow *flow, const Instruction *instruction, Needs needs) {
  Cost cost = {.needs = needs};
  wait_counter_observer.observe(flow->counters, instruction, &cost);
  wait_state_observer.observe(flow->hazards, instruction, &cost);
}

Lack flow_step(Flow *flow, const Instruction *instruction) {
  Lack lack = flow_lack(flow, instruction);
  Needs needs = flow_cure(flow, lack.hazards.padding);
  needs.wait = lack.loads.wait;
  needs.dependency_counters = (uint8_t)lack.hazards.dependency.cure;
  flow_observe(flow, instruction, needs);
  return lack;
}

Flow flow_solve(Arena *arena, const Machine *machine, const Function *function) {
  uint32_t count = function->blocks.count, cells = function->cell_count;
  Flow flow = {machine, wait_counter_observer.create(arena, machine, function->opcodes, cells),
               wait_state_observer.create(arena, machine, function->opcodes, cells),
               NEW(arena, FlowPoint, count)};
  Word *stale = bitset_create(arena, count);
  for (uint32_t b = 0; b < count; b++)
    bitset_add(stale, b);
  // The lowest block goes first, so that a loop settles before the code below it is visited.
  for (uint32_t b = 0; (b = bitset_next(stale, bitset_words(count), b)) != NONE;) {
    const Block *block = &function->blocks.items[b];
    bitset_remove(stale, b);
    if (!block->successors.count)
      continue;
    flow_restore(&flow, flow.entries[b]);
    for (uint32_t i = block->first; i < block->end; i++)
      flow_step(&flow, &function->instructions.items[i]);
    FlowPoint exit = flow_save(arena, &flow);
    for (uint32_t i = 0; i < block->successors.count; i++) {
      uint32_t next = block->successors.items[i];
      bool first = !flow.entries[next].counters;
      flow_restore(&flow, flow.entries[next]);
      if (!absorb(&flow, exit))
        continue;
      flow.entries[next] = first ? exit : flow_save(arena, &flow);
      bitset_add(stale, next);
      b = MINIMUM(b, next);
    }
  }
  return flow;
}
