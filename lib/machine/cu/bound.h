// The clocks that no order of some code can beat on the model of a whole CU.
#ifndef IGLP_MACHINE_CU_BOUND_H
#define IGLP_MACHINE_CU_BOUND_H

#include "machine/cu/cu.h"

// The machine as one wave would find it at best: alone, and with every load a hit in the cache.
// Other waves only hold a wave back, so a bound on this machine is one on the CU too.
const Machine *cu_at_best(Arena *arena, const Machine *machine);

// Raises `alone`, a bound on that machine, to the work that all the waves give the busiest unit.
Bound cu_bound(Arena *arena, const Machine *machine, const OpcodeTable *opcodes, const Path *path,
               Launch launch, Bound alone);

// The work that one trip of all the waves gives the busiest unit. It holds however the loop's work
// is ordered, or moved from trip to trip.
Bound cu_work(Arena *arena, const Machine *machine, const OpcodeTable *opcodes, const Path *path,
              Launch launch);

#endif
