// Pending loads and open hazards along a function's control flow.
#ifndef IGLP_MACHINE_FLOW_H
#define IGLP_MACHINE_FLOW_H

#include "machine/counters.h"
#include "machine/hazard.h"

// A zeroed value has nothing pending.
typedef struct FlowPoint {
  const CounterSnapshot *counters;
  const HazardSnapshot *hazards;
} FlowPoint;

// A cursor that steps through instructions.
typedef struct Flow {
  const Machine *machine;
  CounterState *counters;
  HazardState *hazards;
  FlowPoint *entries; // of each block: the worst of all the paths to it
} Flow;

// What an instruction lacks, with the reasons.
typedef struct Lack {
  PendingLoads loads;
  Hazards hazards;
} Lack;

// Where the code lacks something, the paths go on as if it were there.
Flow flow_solve(Arena *arena, const Machine *machine, const Function *function);

FlowPoint flow_save(Arena *arena, const Flow *flow);
void flow_restore(Flow *flow, FlowPoint point);

Lack flow_lack(const Flow *flow, const Instruction *instruction);
// What cures a hazard, or nothing if it has no rule.
Needs flow_cure(const Flow *flow, Hazard hazard);
void flow_observe(Flow *flow, const Instruction *instruction, Needs needs);
// Observes the instruction behind all that it lacks, but for what only cautious rules ask.
Lack flow_step(Flow *flow, const Instruction *instruction);

#endif
