// An event loop like that of cu/cu.c, whose rules it follows. The observers are written out here as
// clocks at which gates open, which makes it some twenty times as quick for each instruction.
#include "machine/estimate/estimate.h"

#include "machine/cu/cu.h"
#include "machine/estimate/needs.h"
#include "machine/estimate/uses.h"

#include <string.h>

enum { MOST_WAVES = 4, HISTORY = 64, BLOCKED = INT32_MAX / 2, HIGHEST_PRIORITY = 3 };

// As on the whole CU, a wave counts as new after LIFETIME trips, so that the waves take turns at
// being the oldest. Its second lifetime is timed. One that shuts the others out ends in time.
enum { LIFETIME = 2, MOST_TRIPS = 6 * LIFETIME };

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

struct Estimator {
  NeedFinder needs;
  Uses *paces;
  const Uses *uses; // of the present run
  Placed *trip;
  uint32_t count, movable;
  uint32_t waves, workgroup_waves; // on the SIMD
  bool loop, staggered;
  uint64_t work;
  int32_t *issued; // for each wave and node, when it last did
  Simd simd;
};

Estimator *estimator_create(Arena *arena, const Machine *const *machines, uint32_t machine_count,
                            const OpcodeTable *opcodes, uint32_t cell_count, const Path *path,
                            uint32_t movable, Launch launch) {
  uint32_t simds = gpu_figures(machines[0])->simds_per_cu;
  uint32_t waves = MINIMUM(MAXIMUM((launch.waves + simds / 2 - 1) / simds, 1), MOST_WAVES);
  Estimator *estimator = NEW(arena, Estimator, 1);
  estimator->paces = NEW(arena, Uses, machine_count);
  estimator->trip = NEW(arena, Placed, path->count);
  estimator->count = path->count;
  estimator->movable = movable;
  estimator->waves = waves;
  estimator->workgroup_waves = MINIMUM((launch.workgroup_waves + simds - 1) / simds, waves);
  estimator->loop = path->loop;
  estimator->issued = NEW(arena, int32_t, (size_t)waves * path->count);
  for (uint32_t i = 0; i < machine_count; i++) {
    Setup lone = {
        .machine = cu_lone_wave(arena, machines[i]), .opcodes = opcodes, .cell_count = cell_count};
    lone.machine->kind->prepare(arena, &lone);
    int32_t branch_delay = (int32_t)gpu_figures(machines[i])->alu[ALU_BRANCH].issue;
    estimator->paces[i] = uses_of_trip(arena, &lone, branch_delay, path, launch);
    if (!i)
      estimator->needs = needs_create(arena, &lone, path);
  }
  for (uint32_t node = 0; path->loop && path->staggered && node < path->count; node++)
    estimator->staggered |= estimator->paces->of[node].demand->arrives;
  return estimator;
}

uint32_t estimator_waves(const Estimator *estimator) { return estimator->waves; }

uint64_t estimator_work(const Estimator *estimator) { return estimator->work; }

int32_t estimator_floor(const Estimator *estimator, uint32_t machine) {
  int64_t each = estimator->loop ? uses_busiest(&estimator->paces[machine], estimator->count) : 0;
  return (int32_t)MINIMUM(each * estimator->waves, INT32_MAX);
}

void estimator_load(Estimator *estimator, const uint32_t *order) {
  needs_reset(&estimator->needs);
  for (int trip = 0; trip <= estimator->loop; trip++) {
    needs_take_trip(&estimator->needs, order, estimator->movable, estimator->trip);
    estimator->work += estimator->count;
  }
}

static void reset(Estimator *estimator, uint32_t machine, uint32_t waves) {
  estimator->uses = &estimator->paces[machine];
  memset(&estimator->simd, 0, offsetof(Simd, waves) + waves * sizeof(Wave));
  memset(estimator->issued, 0, (size_t)waves * estimator->count * sizeof(int32_t));
}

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
  for (AluClass class = ALU_VECTOR; class < ALU_BRANCH; class++)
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

static int32_t serve_global(Simd *simd, const Uses *uses, const Use *use, int32_t clock) {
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

static void run_lone_trip(Estimator *estimator) {
  Wave *wave = estimator->simd.waves;
  const Placed *end = estimator->trip + estimator->count;
  for (const Placed *placed = estimator->trip; placed < end && wave->clock < BLOCKED; placed++) {
    int32_t ready = own_ready(estimator, wave, estimator->issued, placed);
    issue(estimator, wave, estimator->issued, placed->node,
          lone_issue_clock(estimator, placed, ready));
  }
  estimator->work += estimator->count;
}

static int32_t run_alone(Estimator *estimator) {
  const Wave *wave = estimator->simd.waves;
  run_lone_trip(estimator);
  if (!estimator->loop)
    return MAXIMUM(wave->clock, wave->drained);
  int32_t start = wave->clock;
  run_lone_trip(estimator);
  return wave->clock < BLOCKED ? wave->clock - start : BLOCKED;
}

// The higher priority goes first, and then the older wave. The memory paths serve the one that has
// waited longest.
static inline uint32_t rank_of(const Wave *wave, uint32_t w) {
  enum { ACCESS = 1 << 27 };
  uint32_t turn =
      wave->way == GATE_MEMORY ? ACCESS | (uint32_t)wave->clock % ACCESS : wave->trips / LIFETIME;
  return ((HIGHEST_PRIORITY - wave->priority) * 2 * ACCESS + turn) * MOST_WAVES + w;
}

static inline void look_ahead(Estimator *estimator, uint32_t w) {
  Wave *wave = &estimator->simd.waves[w];
  const Placed *placed = &estimator->trip[wave->next];
  wave->ready =
      own_ready(estimator, wave, estimator->issued + (size_t)w * estimator->count, placed);
  wave->way = estimator->uses->of[placed->node].way;
  wave->unit = estimator->uses->of[placed->node].unit;
  wave->rank = rank_of(wave, w);
}

// Holds wave `w` if it must wait for its workgroup, and lets go those that need no longer wait.
static void meet(Estimator *estimator, uint32_t w, uint32_t waves, const Demand *demand) {
  Wave *all = estimator->simd.waves;
  uint32_t first = w - w % estimator->workgroup_waves;
  uint32_t end = MINIMUM(first + estimator->workgroup_waves, waves), passed = UINT32_MAX;
  all[w].arrivals += demand->arrives;
  all[w].held = demand->awaits;
  for (uint32_t k = first; k < end; k++)
    passed = MINIMUM(passed, all[k].arrivals);
  for (uint32_t k = first; k < end; k++) {
    if (!all[k].held || all[k].arrivals > passed)
      continue;
    all[k].held = false;
    all[k].clock = MAXIMUM(all[k].clock, all[w].clock);
    look_ahead(estimator, k);
  }
}

static void start_waves(Estimator *estimator, uint32_t waves) {
  for (uint32_t w = 0; w < waves; w++) {
    Wave *wave = &estimator->simd.waves[w];
    uint32_t each = estimator->workgroup_waves;
    wave->arrivals = wave->held = estimator->staggered && w % each >= (each + 1) / 2;
    look_ahead(estimator, w);
    wave->ready = wave->held ? BLOCKED : wave->ready;
  }
}

// Returns whether the wave has now run the trips that are timed.
static bool end_trip(const Estimator *estimator, Wave *wave) {
  wave->next = 0;
  wave->trips++;
  wave->start = wave->trips == LIFETIME ? wave->clock : wave->start;
  if (wave->trips != (estimator->loop ? 2 * LIFETIME : 1))
    return false;
  wave->end = estimator->loop ? wave->clock : MAXIMUM(wave->clock, wave->drained);
  return true;
}

// False if the clock runs out.
static inline bool run_waves(Estimator *estimator, uint32_t waves) {
  Simd *simd = &estimator->simd;
  uint32_t most_trips = estimator->loop ? MOST_TRIPS : 1;
  for (uint32_t unfinished = waves; unfinished; estimator->work += 1 + waves) {
    uint64_t least = UINT64_MAX;
    for (const Wave *wave = simd->waves; wave < simd->waves + waves; wave++)
      least = MINIMUM(least, (uint64_t)pass_gates(simd, wave->ready, wave->way, wave->unit) << 32 |
                                 wave->rank);
    uint32_t w = least % MOST_WAVES;
    int32_t clock = (int32_t)(least >> 32);
    if (clock >= BLOCKED)
      return false;
    Wave *wave = &simd->waves[w];
    uint32_t node = estimator->trip[wave->next].node;
    const Use *use = &estimator->uses->of[node];
    wave->ready = skip_closed_slots(simd, use, estimator->uses->slot, clock);
    if (wave->ready > clock)
      continue;
    issue(estimator, wave, estimator->issued + (size_t)w * estimator->count, node, clock);
    if (++wave->next == estimator->count)
      unfinished -= end_trip(estimator, wave);
    if (!use->plain && use->priority >= 0)
      wave->priority = (uint32_t)use->priority;
    if (!use->plain && (use->demand->arrives || use->demand->awaits))
      meet(estimator, w, waves, use->demand);
    if (wave->held || wave->trips >= most_trips)
      wave->ready = BLOCKED;
    else
      look_ahead(estimator, w);
  }
  return true;
}

int32_t estimator_run(Estimator *estimator, uint32_t machine, uint32_t waves) {
  reset(estimator, machine, waves);
  if (waves == 1 || !estimator->count)
    return run_alone(estimator);
  start_waves(estimator, waves);
  if (!(waves == 2 ? run_waves(estimator, 2) : run_waves(estimator, waves)))
    return BLOCKED;
  int64_t sum = 0;
  int32_t last = 0;
  for (const Wave *wave = estimator->simd.waves; wave < estimator->simd.waves + waves; wave++) {
    sum += wave->end - wave->start;
    last = MAXIMUM(last, wave->end);
  }
  return estimator->loop ? (int32_t)(sum / waves / LIFETIME) : last;
}

void estimator_start(Estimator *estimator, uint32_t machine) {
  reset(estimator, machine, 1);
  if (estimator->loop)
    run_lone_trip(estimator);
  else
    needs_reset(&estimator->needs);
}

static Prospect foresee(const Estimator *estimator, const Placed *placed) {
  const Wave *wave = estimator->simd.waves;
  int32_t ready = own_ready(estimator, wave, estimator->issued, placed);
  int32_t clock = lone_issue_clock(estimator, placed, ready);
  bool unit_busy = clock == wave->clock ||
                   (clock > ready && estimator->uses->of[placed->node].unit >= GATE_MATRIX);
  return (Prospect){clock, unit_busy, unit_busy ? NONE : placed->cause,
                    placed->wait.counters ? estimator->uses->slot : 0};
}

Prospect estimator_peek(const Estimator *estimator, uint32_t node) {
  Placed placed = needs_peek(&estimator->needs, node);
  return foresee(estimator, &placed);
}

Prospect estimator_issue(Estimator *estimator, uint32_t node) {
  Placed placed = needs_take(&estimator->needs, node);
  Prospect prospect = foresee(estimator, &placed);
  issue(estimator, estimator->simd.waves, estimator->issued, node,
        MINIMUM(prospect.issue, BLOCKED));
  return prospect;
}

int32_t estimator_clock(const Estimator *estimator) { return estimator->simd.waves->clock; }
