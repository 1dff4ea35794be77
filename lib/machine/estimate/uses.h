// What each instruction of a trip takes of one SIMD, while the other SIMDs take the same.
#ifndef IGLP_MACHINE_ESTIMATE_USES_H
#define IGLP_MACHINE_ESTIMATE_USES_H

#include "machine/cu/input.h"
#include "machine/timing/demand.h"

// An instruction issues once two gates are open: the way to its kind of unit, and the unit. The
// first gates are the classes of the ALU.
typedef enum Gate {
  GATE_NONE = ALU_CLASS_COUNT,
  GATE_SCALAR,
  GATE_VECTOR,
  GATE_MEMORY, // which a matrix instruction may close for a while
  GATE_MATRIX,
  GATE_LDS,
  GATE_GLOBAL,
  GATE_COUNT
} Gate;

typedef struct Use {
  int32_t issue;                   // for which it holds the wave
  int32_t way_clocks, unit_clocks; // for which it closes its two gates
  int32_t latency;                 // on an idle machine; for an access, after it has been served
  int32_t service;                 // of an access, with those of the other SIMDs
  uint8_t way, unit, shadow;
  bool plain;      // it does nothing else
  bool blocks;     // it holds the wave until it is complete
  int8_t priority; // that it sets, or -1
  const Demand *demand;
} Use;

typedef struct Uses {
  const Use *of; // each node
  int32_t slot, barrier;
  uint32_t lds_depth, global_depth; // accesses that the SIMD can have waiting
  int32_t global_window;            // bytes that it can have in flight
} Uses;

// `lone` is set up for a wave that shares nothing.
Uses uses_of_trip(Arena *arena, const Setup *lone, int32_t branch_delay, const Path *path,
                  Launch launch);

// The work that one wave's trip gives the busiest unit.
int32_t uses_busiest(const Uses *uses, uint32_t count);

#endif
