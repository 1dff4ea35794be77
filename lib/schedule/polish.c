#include "schedule/polish.h"

#include <string.h>

typedef struct Polisher {
  Search *search;
  const Dag *dag;
  uint32_t *order, *moved;
  uint32_t *position;     // of each node, when the stalls were last found
  uint32_t *stamp, moves; // a node goes along with the current move if its stamp is `moves`
  uint32_t first, end;    // the positions that the move changes
  IndexList stalls;       // positions of stalls and their causes, repeated by their size
  PressureTrack pressure;
} Polisher;

static void find_stalls(Arena *arena, Polisher *polisher) {
  Timer *timer = &polisher->search->timer;
  const View *view = &timer->views[PACE_USUAL];
  const Region *region = view->region;
  int32_t slot = model_setup(view->model)->slot;
  int32_t matrix_free = 0;
  polisher->stalls.count = 0;
  timer_load(timer, polisher->order);
  timer_start(timer, PACE_USUAL);
  for (uint32_t i = 0; i < region->count; i++) {
    uint32_t node = polisher->order[i];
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

// Moves the node at `from` past `distance` others in `direction`, with all that must go with it.
// False if nothing changes.
static bool make_move(Polisher *polisher, int64_t from, int64_t direction, uint32_t distance) {
  const Dag *dag = polisher->dag;
  const uint32_t *order = polisher->order;
  uint32_t move = ++polisher->moves;
  memcpy(polisher->moved, order, dag->count * sizeof *order);
  polisher->stamp[order[from]] = move;
  int64_t filled = from;
  int64_t at = from;
  for (; at >= 0 && at < dag->count && distance; at += direction) {
    uint32_t node = order[at];
    if (polisher->stamp[node] != move) {
      polisher->moved[filled] = node;
      filled += direction;
      distance--;
      continue;
    }
    const Neighbours *tied = direction > 0 ? &dag->successors[node] : &dag->predecessors[node];
    for (uint32_t i = 0; i < tied->count; i++)
      polisher->stamp[direction > 0 ? tied->edges[i].to : tied->edges[i].from] = move;
  }
  bool changed = filled != from;
  for (int64_t i = from; i != at; i += direction)
    if (polisher->stamp[order[i]] == move) {
      polisher->moved[filled] = order[i];
      filled += direction;
    }
  polisher->first = (uint32_t)(direction > 0 ? from : at + 1);
  polisher->end = (uint32_t)(direction > 0 ? at : from + 1);
  return changed;
}

static bool draw_move(Polisher *polisher) {
  Random *random = &polisher->search->random;
  uint32_t count = polisher->dag->count;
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
  return from >= 0 && from < count && make_move(polisher, from, direction, distance);
}

static void try_move(Polisher *polisher, Candidate *best) {
  Search *search = polisher->search;
  search->work += heuristics.move_work;
  if (!draw_move(polisher))
    return;
  Pressure peak =
      pressure_track_try(&polisher->pressure, polisher->moved, polisher->first, polisher->end);
  int32_t before = best->alone;
  if (!search_challenge(search, polisher->moved, peak, best))
    return;
  pressure_track_accept(&polisher->pressure);
  memcpy(polisher->order, polisher->moved, polisher->dag->count * sizeof(uint32_t));
  best->order = polisher->order;
  if (best->alone != before)
    find_stalls(search->arena, polisher);
}

static Candidate polish(Search *search, const Dag *dag, Candidate best, uint64_t end) {
  if (dag->count < 2 || !search_continues(search, &best, end))
    return best;
  Arena *arena = search->arena;
  Polisher polisher = {.search = search,
                       .dag = dag,
                       .order = COPY(arena, uint32_t, best.order, dag->count),
                       .moved = NEW(arena, uint32_t, dag->count),
                       .position = (uint32_t *)order_positions(arena, best.order, dag->count),
                       .stamp = NEW(arena, uint32_t, dag->count),
                       .pressure = pressure_track_create(arena, &search->values, best.order)};
  find_stalls(arena, &polisher);
  while (search_continues(search, &best, end))
    try_move(&polisher, &best);
  return best;
}

// A lone wave is many times cheaper to time, and its clocks show each small gain. Those of several
// waves jump about with how the waves fall into step.
static Candidate polish_alone(Search *search, const Dag *dag, Candidate start, uint64_t work) {
  uint32_t waves = search->timer.waves;
  int64_t floor = search->floor;
  search->timer.waves = 1;
  search->floor /= waves;
  const uint32_t *order =
      polish(search, dag, search_judge(search, start.order), search_work(search) + work).order;
  search->timer.waves = waves;
  search->floor = floor;
  Candidate polished = search_keep(search, search_judge(search, order));
  return candidate_beats(&polished, &start) ? polished : start;
}

Candidate search_and_polish(Search *search, const Dag *dag, Candidate start, uint64_t work) {
  uint64_t end = search_work(search) + work;
  bool shared = search->timer.waves > 1;
  Candidate best = search_keep(
      search, search_improve(search, dag, start, work / heuristics.building_share / (1 + shared)));
  if (shared && dag->count > 1 && search_continues(search, &best, end))
    best = polish_alone(search, dag, best, work / heuristics.lone_share);
  return search_keep(search, polish(search, dag, best, end));
}
