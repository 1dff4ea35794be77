// Times the orders of one region: on a GPU by the estimator, and elsewhere by the model itself.
#ifndef IGLP_SCHEDULE_TIMER_H
#define IGLP_SCHEDULE_TIMER_H

#include "machine/estimate/estimate.h"
#include "schedule/heuristics.h"
#include "schedule/view.h"

typedef struct Timer {
  View views[PACE_COUNT];
  Estimator *estimator;       // NULL on a machine without waves
  uint32_t waves;             // that share the SIMD in a run
  int32_t floors[PACE_COUNT]; // no order takes them fewer clocks
  const uint32_t *order;
  Model *stepping;
  uint64_t work;
} Timer;

Timer timer_for_region(Arena *arena, const Region *region, const Machine *machine);

// The functions below go by the order last loaded, which must stay as it is meanwhile.
void timer_load(Timer *timer, const uint32_t *order);
// The clocks of a loop's trip, or of other code until it drains; with the SIMD's other waves, or
// without.
int32_t timer_run(Timer *timer, Pace pace);
int32_t timer_run_alone(Timer *timer, Pace pace);
// All that it has done so far, in the units of Heuristics.
uint64_t timer_work(const Timer *timer);

// A lone wave at the top of the region, which in a loop has run one trip.
void timer_start(Timer *timer, Pace pace);
Prospect timer_peek(const Timer *timer, uint32_t node);
Prospect timer_issue(Timer *timer, uint32_t node);
int32_t timer_clock(const Timer *timer);

#endif
