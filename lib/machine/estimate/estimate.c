// An event loop like that of cu/cu.c, whose rules it follows.
#include "machine/estimate/estimate.h"

#include "machine/cu/cu.h"
#include "machine/estimate/issue.h"

#include <string.h>

enum { HIGHEST_PRIORITY = 3 };

// As on the whole CU, a wave counts as new after LIFETIME trips, so that the waves take turns at
// being the oldest. Its second lifetime is timed. One that shuts the others out ends in time.
enum { LIFETIME = 2, MOST_TRIPS = 6 * LIFETIME };

Estimator *estimator_create(Arena *arena, const Machine *const *machines, uint32_t machine_count,
                            const OpcodeTable *opcodes, uint32_t cell_count, const Path *path,
                            uint32_t movable, Launch launch) {
  uint32_t simds = gpu_figures(machines[0])->simds_per_cu;
  uint32_t waves = MINIMUM(MAXIMUM((launch.waves + simds / 2 - 1) / simds, 1), MOST_WAVES);
  Estimator *estimator = NEW(arena, Estimator, 1);
  estimator->paces = NEW(arena, Uses, machine_count);
  estimator->trip = NEW(arena, Placed, path->count);
  estimator->machine_count = machine_count;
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
