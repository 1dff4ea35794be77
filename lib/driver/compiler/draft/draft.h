// A copy of a compiler's function, on which one proposal is worked out. The host sees nothing of it
// until it is committed.
#ifndef IGLP_DRIVER_COMPILER_DRAFT_DRAFT_H
#define IGLP_DRIVER_COMPILER_DRAFT_DRAFT_H

#include "driver/compiler/phase.h"
#include "machine/cu/launch.h"

// What a proposal may take.
typedef struct Budget {
  uint32_t waves; // to leave room for; 0 for as many as the compiler's order seems to
  int32_t margin; // vector registers to leave free, beyond the usual share
  bool edits;     // it may join chains, and move values to AGPRs
  bool tight;     // the compiler's orders are for fewer waves, so any region may have to give way
  bool rotates;
  int32_t rotation_margin; // vector registers that a rotation must leave free besides
} Budget;

// A run of the whole CU on the tasks of one loop, each in one of these orders.
typedef struct Timed {
  uint32_t first_task, waves;
  const uint32_t **orders;
  int32_t clocks;
} Timed;

typedef struct Draft {
  Compile *compile;
  Arena *arena;
  Proposal *proposal;
  Budget budget;
  Function *function; // with its chains joined, and each region in the order chosen so far
  Surroundings surroundings;
  uint32_t waves;     // on a SIMD
  Pressure host_peak; // in the compiler's orders
  Pressure occupancy_limit, spill_limit;
  Occupancy launch;
  LIST(Timed) timed; // for gains.h
  bool has_agprs;
  SpanList declined;           // the spans that the compiler's scheduler rewrote
  const uint32_t *first_vgprs; // places to suggest to the allocator, or NULL
  int32_t vgpr_limit;          // to hold it to, or 0
} Draft;

// Gives the proposal its tasks, and the renames that join chains. `former_ids` gives each of the
// host's instructions its id from before the compiler's scheduler.
Draft *draft_create(Compile *compile, Budget budget, const uint32_t *former_ids,
                    Proposal *proposal);

// The launch that the function gets with the registers of so many waves on a SIMD.
Occupancy draft_launch(const Draft *draft, uint32_t waves);

// Puts the region of task `index` in that order.
void draft_use_order(const Draft *draft, uint32_t index, const uint32_t *order);

#endif
