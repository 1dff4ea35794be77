// What wait_counter_observer offers beyond the observers' protocol: reasons, and joins of paths.
#ifndef IGLP_MACHINE_WAITS_COUNTERS_H
#define IGLP_MACHINE_WAITS_COUNTERS_H

#include "machine/observer.h"

typedef struct CounterState CounterState;
typedef struct CounterSnapshot CounterSnapshot;

// The wait that an instruction's registers need.
typedef struct PendingLoads {
  WaitCounts wait;
  const Instruction *load[COUNTER_COUNT]; // the one that sets each count
  uint32_t unordered;                     // the counters on which only a wait for 0 proves anything
  uint32_t backed;      // the counters on which AMD's guides ask for the wait, and not LLVM alone
  uint32_t crowded_out; // those on which more operations have followed a load than can be in flight
} PendingLoads;

PendingLoads counters_find(const CounterState *state, const Instruction *instruction);

// Observes a wait.
void counters_supply(CounterState *state, WaitCounts wait);

// The largest count that still waits for something.
uint32_t counter_weakest(WaitEncoding encoding, Counter counter);

// Whether operations on the counter may now complete out of their order.
bool counters_unordered(const CounterState *state, Counter counter);

const CounterSnapshot *counters_save(Arena *arena, const CounterState *state);
// Makes the state as strict as the snapshot too, and says whether that changed it. Only a reset and
// other snapshots may have come before.
bool counters_absorb(CounterState *state, const CounterSnapshot *snapshot);

#endif
