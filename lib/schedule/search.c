#include "schedule/search.h"

#include "analysis/trip.h"
#include "machine/gpu.h"
#include "schedule/deadline.h"
#include "schedule/frugal.h"
#include "schedule/list.h"
#include "schedule/nearby.h"

#include <string.h>

Pressure search_usable(Pressure registers) {
  registers.in[POOL_VGPR] -= registers.in[POOL_VGPR] / heuristics.spare_share;
  registers.in[POOL_VECTOR] -= MINIMUM(registers.in[POOL_VECTOR] / heuristics.spare_share,
                                       heuristics.most_spare_vector_registers);
  registers.in[POOL_SGPR] -= registers.in[POOL_SGPR] / heuristics.spare_share;
  return registers;
}

bool search_is_noticeable(int64_t least, int64_t clocks) {
  return 100 * (clocks - least) > heuristics.noticeable_percent * least;
}

Search *search_create(Arena *arena, const Region *region, const Machine *machine) {
  Search *search = NEW(arena, Search, 1);
  *search = (Search){.arena = arena,
                     .region = region,
                     .values = values_find(arena, region),
                     .timer = timer_for_region(arena, nearby_region(arena, region), machine),
                     .limited = region->occupancy_limit.in[POOL_VECTOR] > 0,
                     .limit = search_usable(region->occupancy_limit)};
  for (Pace pace = 0; pace < PACE_COUNT; pace++)
    search->floor += (int64_t)heuristics.paces[pace].weight * search->timer.floors[pace];
  return search;
}

static Pressure peak_of(const Search *search, const uint32_t *order) {
  Arena *scratch = arena_scratch(search->arena);
  Pressure peak = pressure_peak(scratch, &search->values, order);
  arena_destroy(scratch);
  return peak;
}

static Candidate untimed(const Search *search, const uint32_t *order, Pressure peak) {
  return (Candidate){.order = order,
                     .peak = peak,
                     .excess = search->limited ? pressure_excess(peak, search->limit) : 0,
                     .is_shared = search->timer.waves > 1};
}

static Candidate weigh(const Search *search, const uint32_t *order) {
  return untimed(search, order, peak_of(search, order));
}

static int32_t run(Timer *timer, Pace pace, const Candidate *candidate) {
  return pace == PACE_USUAL && timer->waves == 1 ? candidate->alone : timer_run(timer, pace);
}

Candidate search_judge(Search *search, const uint32_t *order) {
  Candidate candidate = weigh(search, order);
  timer_load(&search->timer, order);
  candidate.alone = timer_run_alone(&search->timer, PACE_USUAL);
  for (Pace pace = 0; pace < PACE_COUNT; pace++)
    candidate.clocks[pace] = run(&search->timer, pace, &candidate);
  return candidate;
}

int64_t candidate_clocks(const Candidate *candidate) {
  int64_t weighted = 0;
  for (Pace pace = 0; pace < PACE_COUNT; pace++)
    weighted += (int64_t)heuristics.paces[pace].weight * candidate->clocks[pace];
  return weighted;
}

// How several waves fall into step can turn on one slot, which the compiler may yet move. What a
// lone wave gains holds however they do.
static int64_t cost_of(const Candidate *candidate) {
  return candidate_clocks(candidate) +
         (candidate->is_shared ? (int64_t)heuristics.lone_weight * candidate->alone : 0);
}

bool candidate_beats(const Candidate *candidate, const Candidate *rival) {
  if (candidate->excess != rival->excess)
    return candidate->excess < rival->excess;
  if (cost_of(candidate) != cost_of(rival))
    return cost_of(candidate) < cost_of(rival);
  return candidate->peak.in[POOL_VECTOR] < rival->peak.in[POOL_VECTOR];
}

bool search_challenge(Search *search, const uint32_t *order, Pressure peak, Candidate *best) {
  Candidate candidate = untimed(search, order, peak);
  if (candidate.excess > best->excess)
    return false;
  timer_load(&search->timer, order);
  candidate.alone = timer_run_alone(&search->timer, PACE_USUAL);
  // One that loses even if it matches the best at the other paces is not run at them.
  memcpy(candidate.clocks, best->clocks, sizeof candidate.clocks);
  for (Pace pace = 0; pace < PACE_COUNT; pace++) {
    candidate.clocks[pace] = run(&search->timer, pace, &candidate);
    if (candidate_beats(best, &candidate))
      return false;
  }
  *best = candidate;
  return true;
}

uint64_t search_work(const Search *search) { return search->work + timer_work(&search->timer); }

bool search_continues(const Search *search, const Candidate *best, uint64_t end) {
  int64_t above = candidate_clocks(best) - search->floor;
  return search_work(search) < end &&
         (best->excess || above * heuristics.negligible_share > search->floor);
}

Candidate search_keep(Search *search, Candidate candidate) {
  size_t bytes = search->region->count * sizeof(uint32_t);
  for (uint32_t i = 0; i < search->finalists.count; i++)
    if (memcmp(search->finalists.items[i].order, candidate.order, bytes) == 0)
      return search->finalists.items[i];
  candidate.order = COPY(search->arena, uint32_t, candidate.order, search->region->count);
  APPEND(search->arena, &search->finalists, candidate);
  return candidate;
}

const uint32_t *search_leanest(Search *search, const Dag *dag, const uint32_t *guide) {
  Arena *arena = search->arena;
  const uint32_t *sorted = dag_sort(arena, dag, order_positions(arena, guide, dag->count));
  if (!search->limited)
    return sorted;
  Candidate plain = weigh(search, sorted);
  Candidate frugal =
      weigh(search, frugal_order(arena, search->region, dag, &search->values, sorted));
  return candidate_beats(&frugal, &plain) ? frugal.order : plain.order;
}

static Round draw_round(Search *search, uint32_t number) {
  Random *random = &search->random;
  if (number < COUNT_OF(heuristics.first_rounds))
    return heuristics.first_rounds[number];
  Round round = {.pace = random_below(random, heuristics.slow_one_in) ? PACE_USUAL : PACE_SLOW};
  round.penalties.stall =
      heuristics.stall_penalties[random_below(random, COUNT_OF(heuristics.stall_penalties))];
  round.penalties.matrix_idle =
      heuristics.idle_penalties[random_below(random, COUNT_OF(heuristics.idle_penalties))];
  round.lead_percent =
      heuristics.lead_step_percent * (int32_t)random_below(random, heuristics.lead_steps);
  round.shuffle = random_below(random, 2) ? 1U << random_below(random, heuristics.shuffle_bits) : 0;
  round.from_leanest = !random_below(random, heuristics.leanest_one_in);
  return round;
}

static const uint32_t *build(Arena *arena, Search *search, const Dag *dag, const uint32_t *from,
                             const uint32_t *leanest, const Round *round) {
  const View *view = &search->timer.views[round->pace];
  const uint32_t *base = round->from_leanest ? leanest : from;
  int32_t *rank = order_positions(arena, base, dag->count);
  int32_t *lead = NEW(arena, int32_t, dag->count);
  for (uint32_t node = 0; node < dag->count; node++) {
    rank[node] += (int32_t)random_below(&search->random, round->shuffle + 1);
    if (opcode_has(search->region->instructions[node].opcode, TRAIT_LOADS | TRAIT_STORES))
      lead[node] = view->timing[node].latency * round->lead_percent / 100;
  }
  const int32_t *deadline = deadlines_find(arena, view, dag, rank, lead);
  Frontier frontier = frontier_create(arena, dag, &search->values);
  if (search->limited)
    frontier_limit(arena, &frontier,
                   frugal_follow(arena, dag, &search->values, deadline, base, search->limit),
                   search->limit);
  search->work += (uint64_t)heuristics.round_work * dag->count;
  timer_load(&search->timer, from);
  return list_schedule(arena, &search->timer, round->pace, &frontier, deadline, round->penalties);
}

Candidate search_improve(Search *search, const Dag *dag, Candidate start, uint64_t work) {
  uint64_t end = search_work(search) + work;
  if (dag->count < 2 || !search_continues(search, &start, UINT64_MAX))
    return start;
  const uint32_t *leanest = search_leanest(search, dag, start.order);
  Candidate best = start;
  for (uint32_t number = 0; search_continues(search, &best, number ? end : UINT64_MAX); number++) {
    Arena *scratch = arena_scratch(search->arena);
    Round round = draw_round(search, number);
    const uint32_t *order = build(scratch, search, dag, best.order, leanest, &round);
    if (search_challenge(search, order, pressure_peak(scratch, &search->values, order), &best))
      best.order = COPY(search->arena, uint32_t, best.order, dag->count);
    arena_destroy(scratch);
  }
  return best;
}

static bool is_contender(const Candidate *finalist, const Candidate *leader) {
  return finalist->excess == leader->excess &&
         100 * candidate_clocks(finalist) <=
             (100 + heuristics.contender_percent) * candidate_clocks(leader);
}

Candidate search_pick(Search *search, Candidate leader) {
  const Candidate *finalists = search->finalists.items, *end = finalists + search->finalists.count;
  const Region *whole = search->region, *nearby = search->timer.views->region;
  uint32_t contenders = 0;
  for (const Candidate *finalist = finalists; finalist < end; finalist++)
    contenders += is_contender(finalist, &leader);
  // The estimate of a lone wave is close, and a small region has too little say in its loop.
  if (contenders < 2 || search->timer.waves == 1 || whole->rest_of_trip_count > whole->count)
    return leader;
  // The whole CU takes too long with more waves than the estimate has.
  const Machine *machine = model_machine(search->timer.views[PACE_USUAL].model);
  if (trip_launch(machine, whole).launch.waves >
      search->timer.waves * gpu_figures(machine)->simds_per_cu)
    return leader;
  Candidate picked = leader, best = {0};
  for (const Candidate *finalist = finalists; finalist < end; finalist++) {
    if (!is_contender(finalist, &leader))
      continue;
    Candidate timed = *finalist;
    timed.clocks[PACE_USUAL] = trip_clocks_on_cu(search->arena, machine, nearby, timed.order);
    if (!best.order || candidate_beats(&timed, &best)) {
      best = timed;
      picked = *finalist;
    }
  }
  return picked;
}
