// The memory operations that may be in flight, along a function's control flow.
#ifndef IGLP_DRIVER_ASSEMBLY_OUTSTANDING_H
#define IGLP_DRIVER_ASSEMBLY_OUTSTANDING_H

#include "dag/effects.h"
#include "driver/assembly/linkage.h"
#include "machine/machine.h"

// Those on one counter, taken as one.
typedef struct Flight {
  bool any;
  bool narrow;         // one of them could be the load of a flag
  bool hidden;         // one of them may deliver to registers that no operand shows
  bool unseen;         // on some path the function has neither raised the counter nor drained it
  bool controls_cache; // one of them does, and only a wait for 0 shows that it has ended
  Effects effects;
  Word sources[(CELL_FIRST_VIRTUAL + 63) / 64]; // the cells that they read
} Flight;

typedef struct Outstanding {
  Flight on[COUNTER_COUNT];
} Outstanding;

// The counters that it raises, and with an ordered access taken to conflict with every other.
Effects outstanding_effects(const Machine *machine, const Instruction *instruction);

// Whether it loads more than any atomic access can, so that its result is no flag.
bool outstanding_is_wide(const Instruction *load);

// At the start of each block.
Outstanding *outstanding_solve(Arena *arena, const Machine *machine, const Function *function,
                               const Gates *gates);
void outstanding_step(const Machine *machine, Outstanding *outstanding,
                      const Instruction *instruction);

#endif
