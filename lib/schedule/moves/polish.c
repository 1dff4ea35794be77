#include "schedule/moves/polish.h"

#include "schedule/moves/move.h"
#include "schedule/moves/sweep.h"

typedef struct Polisher {
  Search *search;
  Mover mover;
  uint32_t *position; // of each node, when the stalls were last found
  IndexList stalls;   // positions of stalls and their causes, repeated by their size
} Polisher;

static void find_stalls(Arena *arena, Polisher *polisher) {
  Timer *timer = &polisher->search->timer;
  const View *view = &timer->views[PACE_USUAL];
  const Region *region = view->region;
  int32_t slot = model_setup(view->model)->slot;
  int32_t matrix_free = 0;
  polisher->stalls.count = 0;
  timer_load(timer, polisher->mover.order);
  timer_start(timer, PACE_USUAL);
  for (uint32_t i = 0; i < region->count; i++) {
    uint32_t node = polisher->mover.order[i];
    polisher->position[node] = i;
    int32_t now = timer_clock(timer);
    Prospect cost = timer_issue(timer, node);
    int32_t lost = cost.issue - MAXIMUM(now, matrix_free);
    if (region->instructions[node].opcode->kind == KIND_MATRIX) {
      lost = cost.issue - (matrix_free ? matrix_free : now);
      matrix_free = cost.issue + view->timing[node].occupancy;
    }
    for (; lost >= slot; lost /= 2) {
      APPEND(arena, &polisher->stalls, i);
      if (cost.cause < region->count)
        APPEND(arena, &polisher->stalls, polisher->position[cost.cause]);
    }
  }
}

static bool draw_move(Polisher *polisher) {
  Random *random = &polisher->search->random;
  uint32_t count = polisher->mover.dag->count;
  int64_t from = random_below(random, count);
  int64_t direction = random_below(random, 2) ? 1 : -1;
  uint32_t distance =
      1 + random_below(random, 1U << random_below(random, heuristics.longest_move_bits + 1));
  if (polisher->stalls.count && random_below(random, heuristics.anywhere_one_in)) {
    from = polisher->stalls.items[random_below(random, polisher->stalls.count)];
    // Either something leaves the spot, or something comes to fill it.
    from -= random_below(random, 2) ? direction * distance : 0;
    from -= random_below(random, 2) ? random_below(random, heuristics.neighbourhood) : 0;
  }
  return mover_try(&polisher->mover, from, direction, distance);
}

static void try_move(Polisher *polisher, Candidate *best) {
  Search *search = polisher->search;
  search->work += heuristics.move_work;
  if (!draw_move(polisher))
    return;
  Mover *mover = &polisher->mover;
  mover_weigh(mover);
  int32_t before = best->alone;
  if (!search_challenge(search, mover->moved, pressure_track_peak(&mover->pressure), best))
    return;
  mover_keep(mover);
  best->order = mover->order;
  if (best->alone != before)
    find_stalls(search->arena, polisher);
}

static Candidate polish(Search *search, const Dag *dag, Candidate best, uint64_t end) {
  if (dag->count < 2 || !search_continues(search, &best, end))
    return best;
  Arena *arena = search->arena;
  Polisher polisher = {.search = search,
                       .mover = mover_create(arena, dag, &search->values, best.order),
                       .position = (uint32_t *)order_positions(arena, best.order, dag->count)};
  find_stalls(arena, &polisher);
  while (search_continues(search, &best, end))
    try_move(&polisher, &best);
  return best;
}

// A window cannot see a long move, or one that lowers the peak pressure, so those come first.
static Candidate polish_and_sweep(Search *search, const Dag *dag, Candidate best, uint64_t end) {
  if (dag->count < 2 || !search_continues(search, &best, end) || !sweep_applies(search))
    return polish(search, dag, best, end);
  uint64_t left = end - search_work(search);
  best = polish(search, dag, best, search_work(search) + left / heuristics.long_move_share);
  return best.excess ? polish(search, dag, best, end) : sweep(search, dag, best, end);
}

// A lone wave is many times cheaper to time, and its clocks show each small gain. Those of several
// waves jump about with how the waves fall into step.
static Candidate polish_alone(Search *search, const Dag *dag, Candidate start, uint64_t work) {
  uint32_t waves = search->timer.waves;
  int64_t floor = search->floor;
  search->timer.waves = 1;
  search->floor /= waves;
  const uint32_t *order =
      polish_and_sweep(search, dag, search_judge(search, start.order), search_work(search) + work)
          .order;
  search->timer.waves = waves;
  search->floor = floor;
  Candidate polished = search_keep(search, search_judge(search, order));
  return candidate_beats(&polished, &start) ? polished : start;
}

Candidate search_and_polish(Search *search, const Dag *dag, Candidate start, uint64_t work) {
  bool shared = search->timer.waves > 1;
  bool is_long = dag->count > heuristics.for_auto.trip;
  work *= shared && !is_long ? heuristics.shared_factor : 1;
  uint64_t end = search_work(search) + work;
  Candidate best = search_keep(
      search, search_improve(search, dag, start, work / heuristics.building_share / (1 + shared)));
  // The estimate of several waves may reach the floor where the whole CU does not.
  if (shared && dag->count > 1)
    best = polish_alone(search, dag, best, work / heuristics.lone_share);
  return search_keep(search, shared ? polish(search, dag, best, end)
                                    : polish_and_sweep(search, dag, best, end));
}
