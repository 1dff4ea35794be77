#include "schedule/moves/sweep.h"

#include "machine/estimate/window.h"
#include "schedule/moves/move.h"

typedef struct Sweeper {
  Search *search;
  Window *window;
  Mover mover;
  Pressure ceiling; // that no move may pass
  int32_t peak;     // of vector registers, which only a move that gains may pass
  uint32_t heat;    // the most that a move may cost
  uint32_t horizon;
  int64_t costs[PACE_COUNT]; // of the window as it stands
} Sweeper;

static uint32_t trip_length(const Search *search) {
  const Region *nearby = search->timer.views->region;
  return nearby->count + nearby->rest_of_trip_count;
}

bool sweep_applies(const Search *search) {
  return search->timer.estimator && search->region->in_loop &&
         trip_length(search) / 2 >= heuristics.narrowest_window + heuristics.window_tail;
}

// Without the crowding, moves that cost nothing would use up all slack, and then any error shows.
static int64_t cost_at(const Sweeper *sweeper, Pace pace) {
  Delay delay = window_run(sweeper->window, pace, heuristics.slack_margin);
  return heuristics.paces[pace].weight *
         (heuristics.crowding_share * delay.clocks + delay.crowding);
}

static bool draw_move(Sweeper *sweeper) {
  Random *random = &sweeper->search->random;
  Mover *mover = &sweeper->mover;
  uint32_t width = mover->high - mover->low;
  uint32_t distance = 1 + random_below(random, 1 + random_below(random, width - 1));
  uint32_t top = mover->low + random_below(random, width - distance);
  return random_below(random, 2) ? mover_try(mover, top, 1, distance)
                                 : mover_try(mover, top + distance, -1, distance);
}

static void try_move(Sweeper *sweeper) {
  Search *search = sweeper->search;
  search->work += heuristics.window_move_work;
  if (!draw_move(sweeper))
    return;
  Pressure peak = mover_weigh(&sweeper->mover);
  if (search->limited && pressure_excess(peak, sweeper->ceiling))
    return;
  int64_t costs[PACE_COUNT], allowed = -1;
  if (peak.in[POOL_VECTOR] <= sweeper->peak)
    allowed = random_below(&search->random, 1 + random_below(&search->random, 1 + sweeper->heat));
  window_load(sweeper->window, sweeper->mover.moved, sweeper->horizon);
  for (Pace pace = 0; pace < PACE_COUNT; pace++) {
    costs[pace] = cost_at(sweeper, pace);
    allowed -= costs[pace] - sweeper->costs[pace];
    if (allowed < 0)
      return;
  }
  mover_keep(&sweeper->mover);
  sweeper->peak = MAXIMUM(sweeper->peak, peak.in[POOL_VECTOR]);
  for (Pace pace = 0; pace < PACE_COUNT; pace++)
    sweeper->costs[pace] = costs[pace];
}

// Each window overlaps the last by half. The timer must have the mover's order loaded.
static void sweep_once(Sweeper *sweeper) {
  Search *search = sweeper->search;
  Mover *mover = &sweeper->mover;
  Arena *scratch = arena_scratch(search->arena);
  uint32_t count = mover->dag->count;
  uint32_t width = heuristics.narrowest_window
                   << random_below(&search->random, heuristics.window_widths);
  width = MINIMUM(width, trip_length(search) / 2 - heuristics.window_tail);
  sweeper->window = window_open(scratch, search->timer.estimator);
  for (uint32_t low = 0, next = 1 + random_below(&search->random, width / 2); low + 1 < count;
       low = next, next += width / 2) {
    window_advance(sweeper->window, mover->order, low);
    mover->low = low;
    mover->high = MINIMUM(low + width, count);
    sweeper->horizon = mover->high + heuristics.window_tail;
    window_load(sweeper->window, mover->order, sweeper->horizon);
    for (Pace pace = 0; pace < PACE_COUNT; pace++)
      sweeper->costs[pace] = cost_at(sweeper, pace);
    for (uint32_t i = 0; i < heuristics.window_moves; i++)
      try_move(sweeper);
  }
  arena_destroy(scratch);
}

static bool has_strayed(const Candidate *present, const Candidate *best) {
  return candidate_clocks(present) - candidate_clocks(best) >
         candidate_clocks(best) / heuristics.straying_share;
}

Candidate sweep(Search *search, const Dag *dag, Candidate best, uint64_t end) {
  Arena *arena = search->arena;
  uint64_t begun = search_work(search);
  Sweeper sweeper = {.search = search};
  Candidate present = {0};
  while (search_continues(search, &best, end)) {
    sweeper.heat = (uint32_t)(heuristics.heat * (end - search_work(search)) / (end - begun));
    if (!present.order || has_strayed(&present, &best)) {
      sweeper.mover = mover_create(arena, dag, &search->values, best.order);
      present = search_judge(search, sweeper.mover.order);
    }
    sweeper.ceiling = pressure_maximum(search->limit, best.peak);
    sweeper.peak = present.peak.in[POOL_VECTOR];
    sweep_once(&sweeper);
    present = search_judge(search, sweeper.mover.order);
    if (candidate_beats(&present, &best)) {
      best = present;
      best.order = COPY(arena, uint32_t, present.order, dag->count);
    }
  }
  return best;
}
