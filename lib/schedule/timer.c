#include "schedule/timer.h"

#include "analysis/trip.h"

Timer timer_for_region(Arena *arena, const Region *region, const Machine *machine) {
  Timer timer = {.waves = 1};
  const Machine *paced[PACE_COUNT];
  for (Pace pace = 0; pace < PACE_COUNT; pace++) {
    paced[pace] = machine->kind->at_pace(arena, machine, heuristics.paces[pace].percent);
    timer.views[pace] = view_create(arena, region, paced[pace]);
  }
  if (!machine->kind->has_waves)
    return timer;
  Path path = trip_path(arena, region, order_identity(arena, region->count));
  timer.estimator = estimator_create(arena, paced, PACE_COUNT, region->opcodes, region->cell_count,
                                     &path, region->count, trip_launch(machine, region).launch);
  timer.waves = estimator_waves(timer.estimator);
  for (Pace pace = 0; pace < PACE_COUNT; pace++)
    timer.floors[pace] = estimator_floor(timer.estimator, pace);
  return timer;
}

void timer_load(Timer *timer, const uint32_t *order) {
  timer->order = order;
  if (timer->estimator)
    estimator_load(timer->estimator, order);
}

static void run_trip(Timer *timer) {
  const Region *region = timer->views->region;
  for (uint32_t i = 0; i < region->count; i++)
    model_issue(timer->stepping, &region->instructions[timer->order[i]]);
  for (uint32_t i = 0; i < region->rest_of_trip_count; i++)
    model_issue(timer->stepping, &region->rest_of_trip[i]);
  timer->work += (uint64_t)heuristics.model_work * (region->count + region->rest_of_trip_count);
}

void timer_start(Timer *timer, Pace pace) {
  if (timer->estimator) {
    estimator_start(timer->estimator, pace);
    return;
  }
  timer->stepping = timer->views[pace].model;
  model_reset(timer->stepping);
  if (timer->views->region->in_loop)
    run_trip(timer);
}

int32_t timer_run_alone(Timer *timer, Pace pace) {
  if (timer->estimator)
    return estimator_run(timer->estimator, pace, 1);
  timer_start(timer, pace);
  int32_t start = model_clock(timer->stepping);
  run_trip(timer);
  return timer->views->region->in_loop ? model_clock(timer->stepping) - start
                                       : model_drained_clock(timer->stepping);
}

// Over a few trips the waves can draw on what the queues hold, and a search would seek that out.
int32_t timer_run(Timer *timer, Pace pace) {
  if (timer->waves == 1)
    return timer_run_alone(timer, pace);
  int32_t clocks = estimator_run(timer->estimator, pace, timer->waves);
  return MAXIMUM(clocks, timer->floors[pace]);
}

uint64_t timer_work(const Timer *timer) {
  return timer->estimator ? estimator_work(timer->estimator) : timer->work;
}

static Prospect prospect_of(const Region *region, Cost cost) {
  bool blamed =
      cost.blocker >= region->instructions && cost.blocker < region->instructions + region->count;
  return (Prospect){cost.issue, cost.stall == STALL_NONE,
                    blamed ? (uint32_t)(cost.blocker - region->instructions) : NONE, 0};
}

Prospect timer_peek(const Timer *timer, uint32_t node) {
  const Region *region = timer->views->region;
  return timer->estimator
             ? estimator_peek(timer->estimator, node)
             : prospect_of(region, model_peek(timer->stepping, &region->instructions[node]));
}

Prospect timer_issue(Timer *timer, uint32_t node) {
  const Region *region = timer->views->region;
  return timer->estimator
             ? estimator_issue(timer->estimator, node)
             : prospect_of(region, model_issue(timer->stepping, &region->instructions[node]));
}

int32_t timer_clock(const Timer *timer) {
  return timer->estimator ? estimator_clock(timer->estimator) : model_clock(timer->stepping);
}
