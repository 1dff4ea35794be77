// Takes the waits and nops out of a region, and works them out again for its new order.
//
// The operations on each counter keep their order, so a count means the same before and after. What
// the old waits did for registers is found afresh. What they did for memory goes through the
// scheduler as a wait that no access can pass.
#ifndef IGLP_EMIT_WAITS_H
#define IGLP_EMIT_WAITS_H

#include "dag/effects.h"
#include "machine/flow.h"

typedef LIST(Instruction) InstructionList;

// For each counter, the accesses that may be outstanding on it, as one.
typedef struct Outstanding {
  Effects on[COUNTER_COUNT];
} Outstanding;

typedef struct Padder {
  Arena *arena;
  const Machine *machine;
  const Opcode *wait, *scalar_nop, *vector_nop, *dependency_wait;
  // The function has a flat access. It may leave either of its counters at once, so only a wait for
  // 0 is trusted to guard memory.
  bool has_flat;
} Padder;

// Adds its opcodes to the function's table, so it comes before the observers.
Padder padder_create(Arena *arena, const Machine *machine, const Function *function);

// At the start of each block.
Outstanding *outstanding_solve(Arena *arena, const Machine *machine, const Function *function);
void outstanding_step(const Machine *machine, Outstanding *outstanding,
                      const Instruction *instruction);

// Replaces the region's instructions, and moves its hints to match. Added waits have the id NONE.
void waits_strip(const Padder *padder, Outstanding at_entry, Region *region);

// The stripped region in `order`, with all that it needs. `flow` stands at its start, and is left
// at its end. False if no padding would do.
bool waits_restore(const Padder *padder, Flow *flow, const Region *region, const uint32_t *order,
                   InstructionList *code);

// Appends the instructions that supply `needs`.
void waits_append(const Padder *padder, Needs needs, InstructionList *code);

#endif
