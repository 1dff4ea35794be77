// A quick form of the CU's model, for timing many orders of one trip.
//
// It runs the waves of one SIMD, each at its own pace, and takes the other SIMDs to do the same at
// the same time. Everything that does not depend on the order is worked out once.
#ifndef IGLP_MACHINE_ESTIMATE_ESTIMATE_H
#define IGLP_MACHINE_ESTIMATE_ESTIMATE_H

#include "machine/cu/input.h"

typedef struct Estimator Estimator;

// Node i is instruction i of the path, and the first `movable` nodes are those that an order lists.
// The machines are GPUs that differ in their memory figures alone. The functions below take an
// index into them.
Estimator *estimator_create(Arena *arena, const Machine *const *machines, uint32_t machine_count,
                            const OpcodeTable *opcodes, uint32_t cell_count, const Path *path,
                            uint32_t movable, Launch launch);

// The waves that it runs. A SIMD's waves past the first few hardly change which order is best.
uint32_t estimator_waves(const Estimator *estimator);

// Gives the order its waits and nops. The functions below go by the order last loaded.
void estimator_load(Estimator *estimator, const uint32_t *order);

// The clocks that one of `waves` takes for a trip of a loop, or for other code until it drains.
int32_t estimator_run(Estimator *estimator, uint32_t machine, uint32_t waves);

// The clocks of work that a trip of all its waves gives the busiest unit; 0 outside a loop.
int32_t estimator_floor(const Estimator *estimator, uint32_t machine);

// How many instructions it has placed or issued so far, as a measure of its own work.
uint64_t estimator_work(const Estimator *estimator);

// A lone wave that is given its instructions one by one, to build an order.

typedef struct Prospect {
  int32_t issue;
  bool unit_busy;    // nothing holds it up that would not hold up any other of its kind
  uint32_t cause;    // the node that it waits for, or NONE
  int32_t wait_slot; // the clocks of a wait above it, which it takes however late it comes
} Prospect;

// Starts it at the top of a trip. In a loop, it has run the loaded order once before.
void estimator_start(Estimator *estimator, uint32_t machine);
Prospect estimator_peek(const Estimator *estimator, uint32_t node);
Prospect estimator_issue(Estimator *estimator, uint32_t node);
int32_t estimator_clock(const Estimator *estimator);

#endif
