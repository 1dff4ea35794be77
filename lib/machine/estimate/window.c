#include "machine/estimate/window.h"

#include "machine/estimate/issue.h"
#include "machine/estimate/slack.h"

#include <string.h>

enum { LONE_BYTES = offsetof(Simd, waves) + sizeof(Wave) };

// The wave on one of the machines.
typedef struct Runner {
  Simd simd;       // at the cursor
  int32_t *issued; // for each node above the cursor
  Slack slack;
} Runner;

struct Window {
  Estimator *estimator;
  Runner *runners;
  const uint32_t *waits;
  uint32_t cursor, horizon;
  uint32_t *nodes, *saved;
  Placed *placed; // from the cursor on
};

Window *window_open(Arena *arena, Estimator *estimator) {
  uint32_t count = estimator->count;
  Window window = {.estimator = estimator,
                   .runners = NEW(arena, Runner, estimator->machine_count),
                   .waits = slack_find_waits(arena, estimator),
                   .nodes = NEW(arena, uint32_t, count),
                   .saved = NEW(arena, uint32_t, (size_t)count *COUNTER_COUNT),
                   .placed = NEW(arena, Placed, count)};
  for (uint32_t m = 0; m < estimator->machine_count; m++) {
    Runner *runner = &window.runners[m];
    estimator_start(estimator, m);
    memcpy(&runner->simd, &estimator->simd, LONE_BYTES);
    runner->issued = COPY(arena, int32_t, estimator->issued, count);
    runner->slack = slack_find(arena, estimator, window.waits);
  }
  return COPY(arena, Window, &window, 1);
}

static void resume(const Window *window, uint32_t machine) {
  window->estimator->uses = &window->estimator->paces[machine];
  memcpy(&window->estimator->simd, &window->runners[machine].simd, LONE_BYTES);
}

void window_advance(Window *window, const uint32_t *order, uint32_t position) {
  Estimator *estimator = window->estimator;
  uint32_t count = position - window->cursor;
  for (uint32_t i = 0; i < count; i++)
    window->placed[i] = needs_take(&estimator->needs, order[window->cursor + i]);
  for (uint32_t m = 0; m < estimator->machine_count; m++) {
    resume(window, m);
    for (uint32_t i = 0; i < count; i++)
      step_alone(estimator, window->runners[m].issued, &window->placed[i]);
    memcpy(&window->runners[m].simd, &estimator->simd, LONE_BYTES);
  }
  window->cursor = position;
  estimator->work += (uint64_t)(1 + estimator->machine_count) * count;
}

void window_load(Window *window, const uint32_t *order, uint32_t horizon) {
  Estimator *estimator = window->estimator;
  uint32_t count = horizon - window->cursor;
  for (uint32_t i = 0, position = window->cursor; i < count; i++, position++) {
    position = position == estimator->count ? 0 : position;
    window->nodes[i] = position < estimator->movable ? order[position] : position;
  }
  needs_try(&estimator->needs, window->nodes, count, window->placed, window->saved);
  window->horizon = horizon;
  estimator->work += count;
}

// Runs to the horizon. For each counter, finds how late its accesses are for the waits below that.
static void run_to_horizon(const Window *window, const Runner *runner, int64_t *late) {
  Estimator *estimator = window->estimator;
  const Wave *wave = estimator->simd.waves;
  uint32_t trip = estimator->count, count = window->horizon - window->cursor;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t node = window->nodes[i], counters = estimator->needs.requirements[node].counters;
    step_alone(estimator, runner->issued, &window->placed[i]);
    if (!counters || window->waits[node] == NONE)
      continue;
    uint32_t wait = window->waits[node] + (window->cursor + i < trip ? 0 : trip);
    uint32_t counter = (uint32_t)__builtin_ctz(counters);
    int32_t complete = wave->complete[counter][(wave->raised[counter] - 1) % HISTORY];
    if (wait >= window->horizon)
      late[counter] = MAXIMUM(late[counter], complete - slack_due(&runner->slack, wait));
  }
  // Before this run they last issued half a trip ago or more, which holds nothing up.
  for (uint32_t i = 0; i < count; i++)
    runner->issued[window->nodes[i]] = 0;
  estimator->work += count;
}

Delay window_run(Window *window, uint32_t machine, int32_t margin) {
  const Simd *simd = &window->estimator->simd;
  const Runner *runner = &window->runners[machine];
  const Mark *mark = &runner->slack.marks[window->horizon % runner->slack.count];
  int64_t shift = window->horizon < runner->slack.count ? 0 : runner->slack.period;
  int64_t late[COUNTER_COUNT + PATH_COUNT];
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    late[counter] = INT32_MIN;
  resume(window, machine);
  run_to_horizon(window, runner, late);
  late[COUNTER_COUNT + PATH_LDS] = simd->lds_free - (mark->busy[PATH_LDS] + shift);
  late[COUNTER_COUNT + PATH_GLOBAL] = simd->global_free - (mark->busy[PATH_GLOBAL] + shift);
  int64_t own = simd->waves->clock - (mark->arrival + shift);
  Delay delay = {own, 0};
  for (size_t i = 0; i < COUNT_OF(late); i++) {
    delay.clocks = MAXIMUM(delay.clocks, late[i]);
    delay.crowding += MAXIMUM(0, late[i] - own + margin);
  }
  return delay;
}
