#include "schedule/search.h"

#include "schedule/deadline.h"
#include "schedule/frugal.h"
#include "schedule/list.h"

#include <string.h>

Pressure search_usable(Pressure registers) {
  registers.in[POOL_VGPR] -= registers.in[POOL_VGPR] / 16;
  registers.in[POOL_VECTOR] -= MINIMUM(registers.in[POOL_VECTOR] / 16, 16);
  registers.in[POOL_SGPR] -= registers.in[POOL_SGPR] / 16;
  return registers;
}

static const struct {
  uint32_t percent; // of the usual latencies and LDS service time
  int32_t weight;   // in eighths, how often it is taken to be the truth
} paces[PACE_COUNT] = {[PACE_USUAL] = {100, 6}, [PACE_SLOW] = {200, 1}, [PACE_QUICK] = {25, 1}};

Search *search_create(Arena *arena, const Region *region, const Machine *machine) {
  Search *search = NEW(arena, Search, 1);
  *search = (Search){.arena = arena,
                     .region = region,
                     .values = values_find(arena, region),
                     .needs = view_create_needs(arena, region),
                     .limited = region->occupancy_limit.in[POOL_VECTOR] > 0,
                     .limit = search_usable(region->occupancy_limit)};
  for (Pace pace = 0; pace < PACE_COUNT; pace++) {
    Machine paced = *machine;
    paced.memory_latency = paced.memory_latency * paces[pace].percent / 100;
    paced.lds.latency = paced.lds.latency * paces[pace].percent / 100;
    paced.bank_conflicts = MAXIMUM(1, paced.bank_conflicts * paces[pace].percent / 100);
    search->views[pace] = view_create(arena, region, &paced);
  }
  return search;
}

static Candidate weigh(const Search *search, const uint32_t *order) {
  Arena *scratch = arena_scratch(search->arena);
  Pressure peak = pressure_peak(scratch, &search->values, order);
  arena_destroy(scratch);
  return (Candidate){order, peak, search->limited ? pressure_excess(peak, search->limit) : 0, {0}};
}

Candidate search_judge(Search *search, const uint32_t *order) {
  Candidate candidate = weigh(search, order);
  for (Pace pace = 0; pace < PACE_COUNT; pace++)
    candidate.clocks[pace] = view_estimate(&search->views[pace], order, search->needs, pace > 0);
  return candidate;
}

static int64_t expected_clocks(const Candidate *candidate) {
  int64_t eighths = 0;
  for (Pace pace = 0; pace < PACE_COUNT; pace++)
    eighths += (int64_t)paces[pace].weight * candidate->clocks[pace];
  return eighths;
}

bool candidate_beats(const Candidate *candidate, const Candidate *rival) {
  if (candidate->excess != rival->excess)
    return candidate->excess < rival->excess;
  if (expected_clocks(candidate) != expected_clocks(rival))
    return expected_clocks(candidate) < expected_clocks(rival);
  return candidate->peak.in[POOL_VECTOR] < rival->peak.in[POOL_VECTOR];
}

bool search_challenge(Search *search, const uint32_t *order, Candidate *best) {
  Candidate candidate = weigh(search, order);
  if (candidate.excess > best->excess)
    return false;
  // One that loses even if it matches the best at the other paces is not run at them.
  memcpy(candidate.clocks, best->clocks, sizeof candidate.clocks);
  for (Pace pace = 0; pace < PACE_COUNT; pace++) {
    candidate.clocks[pace] = view_estimate(&search->views[pace], order, search->needs, pace > 0);
    if (candidate_beats(best, &candidate))
      return false;
  }
  *best = candidate;
  return true;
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

// How one round builds its order.
typedef struct Recipe {
  const View *view;
  Temper temper;
  int32_t lead_percent; // of a load's latency, that it should have before the region ends
  uint32_t shuffle;     // positions by which a node's rank may be moved
  bool from_leanest;
} Recipe;

static Recipe draw_recipe(Search *search, uint32_t round) {
  static const int32_t weights[] = {1024, 1024, 64, 16, 4, 1};
  Random *random = &search->random;
  if (round < 4)
    return (Recipe){&search->views[round % 2], {1024, 1024}, 100, 0, round < 2};
  Recipe recipe = {.view = &search->views[random_below(random, PACE_COUNT + 1) % PACE_COUNT]};
  recipe.temper.stall = weights[random_below(random, COUNT_OF(weights))];
  recipe.temper.matrix_idle = weights[random_below(random, COUNT_OF(weights))];
  recipe.lead_percent = 50 * (int32_t)random_below(random, 4);
  recipe.shuffle = random_below(random, 2) ? 1U << random_below(random, 7) : 0;
  recipe.from_leanest = !random_below(random, 4);
  return recipe;
}

static const uint32_t *build(Arena *arena, Search *search, const Dag *dag, const uint32_t *from,
                             const uint32_t *leanest, const Recipe *recipe) {
  const View *view = recipe->view;
  const uint32_t *base = recipe->from_leanest ? leanest : from;
  int32_t *rank = order_positions(arena, base, dag->count);
  int32_t *lead = NEW(arena, int32_t, dag->count);
  for (uint32_t node = 0; node < dag->count; node++) {
    rank[node] += (int32_t)random_below(&search->random, recipe->shuffle + 1);
    if (opcode_has(search->region->instructions[node].opcode, TRAIT_LOADS | TRAIT_STORES))
      lead[node] = view->timing[node].latency * recipe->lead_percent / 100;
  }
  const int32_t *deadline = deadlines_find(arena, view, dag, rank, lead);
  Frontier frontier = frontier_create(arena, dag, &search->values);
  if (search->limited)
    frontier_limit(arena, &frontier,
                   frugal_follow(arena, dag, &search->values, deadline, base, search->limit),
                   search->limit);
  view_warm_up(view, from);
  return list_schedule(arena, view, &frontier, deadline, recipe->temper);
}

Candidate search_improve(Search *search, const Dag *dag, Candidate start, uint32_t rounds) {
  const uint32_t *leanest = search_leanest(search, dag, start.order);
  Candidate best = start;
  for (uint32_t round = 0; round < rounds; round++) {
    Arena *scratch = arena_scratch(search->arena);
    Recipe recipe = draw_recipe(search, round);
    if (search_challenge(search, build(scratch, search, dag, best.order, leanest, &recipe), &best))
      best.order = COPY(search->arena, uint32_t, best.order, dag->count);
    arena_destroy(scratch);
  }
  return best;
}
