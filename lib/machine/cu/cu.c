// An event loop: the wave that can issue soonest does so, and the observers that it shares with the
// others record that.
#include "machine/cu/cu.h"

#include "machine/cu/observers.h"
#include "machine/cu/tally.h"
#include "machine/cu/work.h"

typedef enum Owner { OWNER_WAVE, OWNER_SIMD, OWNER_PAIR, OWNER_CU } Owner;

// In the order in which they must run.
static const struct {
  const Observer *observer;
  Owner owner;
} parts[] = {
    {&completion_observer, OWNER_WAVE}, {&alu_observer, OWNER_WAVE},
    {&interlock_observer, OWNER_WAVE},  {&fetch_observer, OWNER_WAVE},
    {&unit_observer, OWNER_SIMD},       {&matrix_observer, OWNER_SIMD},
    {&global_observer, OWNER_CU},       {&lds_port_observer, OWNER_PAIR},
    {&lds_bank_observer, OWNER_CU},     {&issue_observer, OWNER_WAVE},
};

enum { PART_COUNT = COUNT_OF(parts), BLOCKED = INT32_MAX, HIGHEST_PRIORITY = 3 };

// A loop is run for about this many instructions over all its waves, within these trips.
enum { WORK = 1 << 14, FEWEST_TRIPS = 6, MOST_TRIPS = 192 };

// The older wave always wins, so a younger one may starve until the older one ends and a new one
// takes its place. For that, a wave counts as new after so many trips.
enum { LIFETIME = 2 };

// Waves of a higher priority can shut the others out for good. So a wave ends once it has run this
// many times the trips that are timed.
enum { MOST_LEAD = 3 };

// For telling how long a SIMD's matrix pipe has been idle.
typedef struct Pipe {
  int32_t busy, free; // all the work that it was given, and when that ends
} Pipe;

typedef struct Wave {
  Pipe *pipe;
  int32_t pipe_idle; // up to `clock`
  void *states[PART_COUNT];
  uint32_t next, trips;
  int32_t clock; // when it can issue next, if nothing holds it
  int32_t trip_start, drained;
  uint32_t priority;
  uint32_t arrivals; // at barriers
  bool arrived;      // at the barrier that is its next instruction
  bool joins_late;   // it has yet to pass the barrier before the loop
} Wave;

typedef struct Workgroup {
  uint32_t first, end; // its waves
  uint32_t barriers;   // that all of them have reached
  int32_t release;     // of the last of those
} Workgroup;

typedef struct Cu {
  const Path *path;
  const Needs *needs; // of each instruction; final code has none
  const Demand *demands;
  Launch launch;
  uint32_t most_trips;
  int32_t slot, barrier_delay, branch_delay;
  Wave *waves;
  Workgroup *workgroups;
  // For each wave: no sooner can it issue. Within a clock, the lower bits rank the waves.
  uint64_t *keys;
  Tally *tally;
} Cu;

static Workgroup *workgroup_of(const Cu *cu, uint32_t w) {
  return &cu->workgroups[w / cu->launch.workgroup_waves];
}

// Of a SIMD's waves the older goes first. The memory paths serve the SIMDs in turn, so there the
// one that has waited longest does.
static uint64_t key_at(const Cu *cu, uint32_t w, int32_t clock) {
  const Wave *wave = &cu->waves[w];
  Kind kind = cu->path->instructions[wave->next]->opcode->kind;
  uint32_t rank = kind == KIND_LDS || kind == KIND_GLOBAL
                      ? UINT16_MAX - (uint32_t)MINIMUM(MAXIMUM(clock - wave->clock, 0), UINT16_MAX)
                      : MINIMUM(wave->trips / LIFETIME, UINT16_MAX);
  return (uint64_t)clock << 32 | (HIGHEST_PRIORITY - wave->priority) << 24 | rank << 8 | w;
}

static void create_states(Arena *arena, const Cu *cu, const Setup *setup) {
  uint32_t simds = gpu_figures(setup->machine)->simds_per_cu;
  for (uint32_t w = 0; w < cu->launch.waves; w++) {
    const uint32_t first_sharer[] = {[OWNER_WAVE] = w,
                                     [OWNER_SIMD] = w % simds,
                                     [OWNER_PAIR] = w % simds / 2 * 2,
                                     [OWNER_CU] = 0};
    cu->waves[w].pipe = w < simds ? NEW(arena, Pipe, 1) : cu->waves[w % simds].pipe;
    for (size_t p = 0; p < PART_COUNT; p++) {
      uint32_t first = first_sharer[parts[p].owner];
      cu->waves[w].states[p] =
          first == w ? parts[p].observer->create(arena, setup) : cu->waves[first].states[p];
    }
  }
}

static void create_workgroups(const Cu *cu) {
  for (uint32_t w = 0; w < cu->launch.waves; w++) {
    Workgroup *group = workgroup_of(cu, w);
    group->first = w - w % cu->launch.workgroup_waves;
    group->end = MINIMUM(group->first + cu->launch.workgroup_waves, cu->launch.waves);
    Wave *wave = &cu->waves[w];
    wave->joins_late =
        cu->path->staggered && w - group->first >= (group->end - group->first + 1) / 2;
    wave->arrivals = wave->joins_late;
    cu->keys[w] = key_at(cu, w, wave->joins_late ? BLOCKED : 0);
  }
}

static void arrive(const Cu *cu, uint32_t w, int32_t clock) {
  Workgroup *group = workgroup_of(cu, w);
  cu->waves[w].arrivals++;
  for (uint32_t k = group->first; k < group->end; k++)
    if (cu->waves[k].arrivals <= group->barriers)
      return;
  group->barriers++;
  group->release = clock + (group->end - group->first > 1 ? cu->barrier_delay : 0);
  for (uint32_t k = group->first; k < group->end; k++) {
    Wave *wave = &cu->waves[k];
    if (wave->joins_late)
      wave->clock = wave->trip_start = group->release + cu->slot;
    if (wave->joins_late || wave->arrived)
      cu->keys[k] = key_at(cu, k, group->release);
    wave->joins_late = false;
  }
}

static Cost peek(const Cu *cu, uint32_t w, const Instruction *instruction) {
  const Wave *wave = &cu->waves[w];
  Cost cost = {
      .needs = cu->needs[wave->next], .ready = wave->clock, .issue = wave->clock, .wave = w};
  for (size_t p = 0; p < PART_COUNT; p++)
    parts[p].observer->peek(wave->states[p], instruction, &cost);
  return cost;
}

// Returns false if the wave must first wait for the rest of its workgroup.
static bool pass_barrier(const Cu *cu, uint32_t w, const Demand *demand, Cost *cost) {
  Wave *wave = &cu->waves[w];
  const Workgroup *group = workgroup_of(cu, w);
  if (demand->arrives && !wave->arrived)
    arrive(cu, w, cost->issue);
  wave->arrived = demand->awaits && wave->arrivals > group->barriers;
  if (demand->awaits && !wave->arrived) {
    int32_t hold = cost->ready - cost->issue;
    cost_delay(cost, group->release, STALL_BARRIER, NULL);
    cost->ready = cost->issue + hold;
    cost->done = MAXIMUM(cost->done, cost->ready);
  }
  return !wave->arrived;
}

static Idle watch_pipe(Wave *wave, const Instruction *instruction, const Demand *demand,
                       const Cost *cost) {
  Pipe *pipe = wave->pipe;
  int32_t before = wave->pipe_idle;
  int32_t end = opcode_has(instruction->opcode, TRAIT_PADDING) ? cost->ready : cost->issue;
  int32_t exposed = MAXIMUM(end, pipe->free) - pipe->busy - wave->pipe_idle;
  if (demand->pipe)
    *pipe = (Pipe){pipe->busy + demand->pipe, cost->issue + demand->pipe};
  // Another wave may yet fill time that was charged as idle. That is made up for at later stalls.
  wave->pipe_idle = MAXIMUM(wave->pipe_idle, MAXIMUM(cost->ready, pipe->free) - pipe->busy);
  exposed = MINIMUM(MAXIMUM(exposed, 0), end - wave->clock);
  return (Idle){exposed, MAXIMUM(wave->pipe_idle - before - exposed, 0)};
}

static void issue(const Cu *cu, uint32_t w, const Instruction *instruction, Cost cost) {
  Wave *wave = &cu->waves[w];
  for (size_t p = 0; p < PART_COUNT; p++)
    if (parts[p].observer->observe)
      parts[p].observer->observe(wave->states[p], instruction, &cost);
  if (cu->path->taken[wave->next])
    cost.ready += cu->branch_delay;
  const Demand *demand = demand_of(cu->demands, instruction);
  if (demand->sets_priority && instruction->operand_count)
    wave->priority = (uint32_t)instruction->operands[0].value & HIGHEST_PRIORITY;
  tally_add(cu->tally, wave->trips, wave->next, wave->trip_start, wave->clock, &cost,
            watch_pipe(wave, instruction, demand, &cost));
  wave->clock = cost.ready;
  wave->drained = MAXIMUM(wave->drained, MAXIMUM(cost.done, cost.ready));
  if (++wave->next == cu->path->count) {
    wave->next = 0;
    wave->trips++;
    wave->trip_start = wave->clock;
  }
  cu->keys[w] = key_at(cu, w, wave->trips == cu->most_trips ? BLOCKED : wave->clock);
}

// What the waves share only ever gets busier, so a key that is still right is the least of all.
static void run(const Cu *cu, uint32_t trips) {
  for (uint32_t unfinished = cu->launch.waves; unfinished;) {
    uint64_t least = UINT64_MAX;
    for (uint32_t w = 0; w < cu->launch.waves; w++)
      least = MINIMUM(least, cu->keys[w]);
    uint32_t w = least & UINT8_MAX;
    int32_t now = (int32_t)(least >> 32);
    if (now > INT32_MAX / 2)
      return;
    Wave *wave = &cu->waves[w];
    const Instruction *instruction = cu->path->instructions[wave->next];
    const Demand *demand = demand_of(cu->demands, instruction);
    Cost cost = peek(cu, w, instruction);
    if (cost.issue > now) {
      cu->keys[w] = key_at(cu, w, cost.issue);
    } else if ((demand->arrives || demand->awaits) && !pass_barrier(cu, w, demand, &cost)) {
      cu->keys[w] = key_at(cu, w, BLOCKED);
    } else {
      issue(cu, w, instruction, cost);
      unfinished -= !wave->next && wave->trips == trips;
    }
  }
}

// In a loop, those of the second trip.
static const Needs *find_needs(Arena *arena, const Setup *setup, const Path *path) {
  Model *model =
      model_create(arena, setup->machine, setup->opcodes, setup->cell_count, MODEL_ATTACHING);
  Needs *needs = NEW(arena, Needs, path->count);
  for (int trip = 0; trip <= path->loop; trip++)
    for (uint32_t i = 0; i < path->count; i++)
      needs[i] = model_issue(model, path->instructions[i]).needs;
  return needs;
}

static bool has_barrier(const Demand *demands, const Path *path) {
  for (uint32_t i = 0; i < path->count; i++)
    if (demand_of(demands, path->instructions[i])->arrives)
      return true;
  return false;
}

const Machine *cu_lone_wave(Arena *arena, const Machine *machine) {
  GpuFigures *gpu = gpu_amend(arena, &machine);
  gpu->given.waves = 1;
  gpu->alu[ALU_BRANCH] = (AluFigures){gpu->slot_clocks, gpu->slot_clocks, gpu->slot_clocks};
  return machine;
}

Timeline cu_run(Arena *arena, const Machine *machine, const OpcodeTable *opcodes,
                uint32_t cell_count, ModelMode mode, const Path *given, Launch launch) {
  if (!given->count)
    return (Timeline){0};
  Arena *scratch = arena_scratch(arena);
  const GpuFigures *gpu = gpu_figures(machine);
  Setup setup = {
      .machine = cu_lone_wave(scratch, machine), .opcodes = opcodes, .cell_count = cell_count};
  machine->kind->prepare(scratch, &setup);
  Path path = *given;
  path.staggered &= path.loop && has_barrier(setup.by_opcode, &path);
  // The first third lets the queues fill and the waves find their places.
  uint32_t trips = MINIMUM(MAXIMUM(WORK / path.count / launch.waves, FEWEST_TRIPS), MOST_TRIPS);
  uint32_t third = path.loop ? trips / (3 * LIFETIME) * LIFETIME : 0;
  trips = path.loop ? 3 * third : 1;
  Cu cu = {&path,
           mode == MODEL_ATTACHING ? find_needs(scratch, &setup, &path)
                                   : NEW(scratch, Needs, path.count),
           setup.by_opcode,
           launch,
           path.loop ? MOST_LEAD * trips : 1,
           setup.slot,
           MAXIMUM((int32_t)gpu->barrier_clocks - (int32_t)gpu->barrier_arrival - setup.slot, 0),
           (int32_t)gpu->alu[ALU_BRANCH].issue,
           NEW(scratch, Wave, launch.waves),
           NEW(scratch, Workgroup, launch.waves),
           NEW(scratch, uint64_t, launch.waves),
           tally_create(scratch, path.count, third, trips)};
  create_states(scratch, &cu, &setup);
  create_workgroups(&cu);
  run(&cu, trips);
  Timeline timeline = tally_timeline(arena, cu.tally, setup.by_opcode, gpu, path.instructions);
  timeline.matrix_clocks = (int32_t)cu_shared(launch, gpu->simds_per_cu, 1, timeline.matrix_clocks);
  Bound busiest = cu_busiest_unit(gpu_figures(setup.machine), setup.by_opcode, &path, launch);
  // Over a few trips the waves can draw on what the queues hold, and so seem quicker than they are.
  if (path.loop)
    timeline.clocks = MAXIMUM(timeline.clocks, busiest.clocks);
  for (uint32_t w = 0; !path.loop && w < launch.waves; w++)
    timeline.clocks = MAXIMUM(timeline.clocks, cu.waves[w].drained);
  arena_destroy(scratch);
  return timeline;
}
