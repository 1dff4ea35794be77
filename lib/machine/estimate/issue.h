// The estimator's state, and how one instruction issues in it. The CU's observers are written out
// here as clocks at which gates open, which is some twenty times as quick.
#ifndef IGLP_MACHINE_ESTIMATE_ISSUE_H
#define IGLP_MACHINE_ESTIMATE_ISSUE_H

#include "machine/estimate/needs.h"
#include "machine/estimate/uses.h"

enum { MOST_WAVES = 4, HISTORY = 64, BLOCKED = INT32_MAX / 2 };

typedef struct Wave {
  int32_t clock; // when it can issue next, if nothing holds it
  int32_t ready; // for its next instruction, as far as the wave itself goes
  uint32_t next, trips;
  uint32_t rank; // within a clock, the lower goes first
  uint32_t priority, arrivals;
  uint8_t way, unit;  // of its next instruction
  bool held;          // at a barrier
  int32_t start, end; // of the trips that are timed
  int32_t drained;
  int32_t open[SHADOW_PACKED + 1]; // after its own matrix instruction
  uint32_t raised[COUNTER_COUNT];
  int32_t complete[COUNTER_COUNT][HISTORY]; // each access, with all before it on the counter
} Wave;

typedef struct Transfer {
  int32_t start, end;
  uint32_t bytes_before;
} Transfer;

typedef struct Simd {
  int32_t gates[GATE_COUNT];
  int32_t matrix_start;
  uint32_t closed_slots;
  int32_t lds_free, global_free;
  uint32_t lds_count, global_count, global_oldest, global_bytes;
  int32_t lds_served[HISTORY];
  Transfer transfers[HISTORY];
  Wave waves[MOST_WAVES];
} Simd;

typedef struct Estimator {
  NeedFinder needs;
  Uses *paces;
  uint32_t machine_count;
  const Uses *uses; // of the present run
  Placed *trip;
  uint32_t count, movable;
  uint32_t waves, workgroup_waves; // on the SIMD
  bool loop, staggered;
  uint64_t work;
  int32_t *issued; // for each wave and node, when it last did
  Simd simd;
} Estimator;

// When the wave could issue the instruction, if it had the SIMD to itself.
static inline int32_t own_ready(const Estimator *estimator, const Wave *wave, const int32_t *issued,
                                const Placed *placed) {
  int32_t ready = wave->clock;
  for (uint32_t left = placed->wait.counters; left; left &= left - 1) {
    uint32_t counter = (uint32_t)__builtin_ctz(left);
    uint32_t awaited = wave->raised[counter] - 1 - placed->wait.count[counter];
    ready = MAXIMUM(ready, wave->complete[counter][awaited % HISTORY]);
  }
  ready += placed->slots * estimator->uses->slot;
  const Requirement *requirement = &estimator->needs.requirements[placed->node];
  for (uint32_t i = requirement->delays; i < requirement->end; i++)
    ready =
        MAXIMUM(ready, issued[estimator->needs.links[i].node] + estimator->needs.links[i].amount);
  return MAXIMUM(ready, wave->open[estimator->uses->of[placed->node].shadow]);
}

static inline int32_t pass_gates(const Simd *simd, int32_t ready, uint8_t way, uint8_t unit) {
  return MAXIMUM(ready, MAXIMUM(simd->gates[way], simd->gates[unit]));
}

static inline int32_t skip_closed_slots(const Simd *simd, const Use *use, int32_t slot,
                                        int32_t clock) {
  if (!simd->closed_slots || use->shadow < SHADOW_VECTOR)
    return clock;
  for (int32_t at = (clock - simd->matrix_start) / slot; at < 32 && simd->closed_slots >> at & 1;)
    clock = simd->matrix_start + ++at * slot;
  return clock;
}

static inline void start_matrix(Simd *simd, Wave *wave, const Demand *demand, int32_t slot,
                                int32_t clock) {
  simd->matrix_start = clock + demand->issue - slot;
  simd->closed_slots = demand->matrix->closed_slots;
  int32_t to_others[SHADOW_PACKED + 1];
  for (Shadow shadow = SHADOW_MEMORY; shadow <= SHADOW_PACKED; shadow++) {
    int32_t closed = demand_first_slot(demand, shadow) * slot;
    wave->open[shadow] = simd->matrix_start + closed;
    to_others[shadow] = clock + MINIMUM(closed, demand->pipe);
  }
  for (AluClass class = ALU_VECTOR; class < ALU_BRANCH; class ++)
    simd->gates[class] = MAXIMUM(simd->gates[class], to_others[SHADOW_VECTOR]);
  simd->gates[ALU_PACKED] = MAXIMUM(simd->gates[ALU_PACKED], to_others[SHADOW_PACKED]);
  if (demand->matrix->memory_from > 1)
    simd->gates[GATE_MEMORY] = to_others[SHADOW_MEMORY];
}

// These two return when the access is complete.
static inline int32_t serve_lds(Simd *simd, const Uses *uses, const Use *use, int32_t clock) {
  simd->lds_free = MAXIMUM(clock, simd->lds_free) + use->service;
  simd->lds_served[simd->lds_count++ % HISTORY] = simd->lds_free;
  int32_t room = simd->lds_served[(simd->lds_count - MINIMUM(uses->lds_depth, HISTORY)) % HISTORY];
  simd->gates[GATE_LDS] = MAXIMUM(simd->gates[GATE_LDS], room);
  return simd->lds_free + use->latency;
}

static inline int32_t serve_global(Simd *simd, const Uses *uses, const Use *use, int32_t clock) {
  PathDemand demand = use->demand->global;
  int32_t start = clock;
  for (int32_t i = 0; i < demand.count; i++) {
    start = MAXIMUM(clock, simd->global_free);
    for (; simd->global_oldest < simd->global_count; simd->global_oldest++) {
      const Transfer *oldest = &simd->transfers[simd->global_oldest % HISTORY];
      if (simd->global_count - simd->global_oldest < HISTORY &&
          (int32_t)(simd->global_bytes - oldest->bytes_before) + demand.size <= uses->global_window)
        break;
      start = MAXIMUM(start, oldest->end);
    }
    simd->transfers[simd->global_count++ % HISTORY] =
        (Transfer){start, start + use->latency, simd->global_bytes};
    simd->global_bytes += (uint32_t)demand.size;
    simd->global_free = start + use->service;
  }
  uint32_t waiting = simd->global_count - MINIMUM(uses->global_depth, HISTORY);
  simd->gates[GATE_GLOBAL] =
      MAXIMUM(simd->gates[GATE_GLOBAL], simd->transfers[waiting % HISTORY].start);
  return start + use->latency;
}

static inline void raise_counters(Wave *wave, const Requirement *requirement, int32_t complete) {
  for (uint32_t left = requirement->counters; left; left &= left - 1) {
    uint32_t counter = (uint32_t)__builtin_ctz(left);
    int32_t *history = wave->complete[counter];
    int32_t with_earlier = MAXIMUM(complete, history[(wave->raised[counter] - 1) % HISTORY]);
    for (uint32_t i = 0; i < requirement->accesses; i++)
      history[wave->raised[counter]++ % HISTORY] = with_earlier;
  }
}

// All but barriers and priorities, which a lone wave has no use for.
static inline void issue(Estimator *estimator, Wave *wave, int32_t *issued, uint32_t node,
                         int32_t clock) {
  Simd *simd = &estimator->simd;
  const Uses *uses = estimator->uses;
  const Use *use = &uses->of[node];
  issued[node] = clock;
  simd->gates[use->way] = clock + use->way_clocks;
  simd->gates[use->unit] = clock + use->unit_clocks;
  wave->clock = clock + use->issue;
  if (use->plain)
    return;
  int32_t complete = clock + use->latency;
  if (use->unit == GATE_MATRIX)
    start_matrix(simd, wave, use->demand, uses->slot, clock);
  else if (use->unit == GATE_LDS)
    complete = serve_lds(simd, uses, use, clock);
  else if (use->unit == GATE_GLOBAL)
    complete = serve_global(simd, uses, use, clock);
  else if (use->demand->awaits)
    wave->clock += uses->barrier;
  raise_counters(wave, &estimator->needs.requirements[node], complete);
  wave->drained = MAXIMUM(wave->drained, complete);
  wave->clock = use->blocks ? complete : wave->clock;
}

static inline int32_t lone_issue_clock(const Estimator *estimator, const Placed *placed,
                                       int32_t ready) {
  const Use *use = &estimator->uses->of[placed->node];
  return skip_closed_slots(&estimator->simd, use, estimator->uses->slot,
                           pass_gates(&estimator->simd, ready, use->way, use->unit));
}

// Issues the instruction on a lone wave.
static inline void step_alone(Estimator *estimator, int32_t *issued, const Placed *placed) {
  Wave *wave = estimator->simd.waves;
  int32_t ready = own_ready(estimator, wave, issued, placed);
  issue(estimator, wave, issued, placed->node,
        MINIMUM(lone_issue_clock(estimator, placed, ready), BLOCKED));
}

#endif
