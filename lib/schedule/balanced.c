#include "schedule/balanced.h"

#include "schedule/frugal.h"
#include "schedule/moves/polish.h"

static Dag with_edges(Search *search, EdgeList barriers, EdgeList groups) {
  Dag fenced = dag_extend(search->arena, &search->region->dag, barriers);
  return dag_extend(search->arena, &fenced, groups);
}

static Candidate start_from(Search *search, const Dag *dag, const uint32_t *guide) {
  return search_judge(search, search_leanest(search, dag, guide));
}

static Schedule try_solution(Search *search, Solution solution, const uint32_t *guide,
                             uint64_t work) {
  Dag dag = with_edges(search, solution.barrier_edges, solution.group_edges);
  return (Schedule){solution, search_improve(search, &dag, start_from(search, &dag, guide), work),
                    NULL};
}

Schedule schedule_solution(Search *search, Solution solution, uint64_t work) {
  return try_solution(search, solution, order_identity(search->arena, search->region->count), work);
}

// The user wrote the groups out. A strategy is only a recipe, with slots to spare.
static bool is_explicit(const Plan *plan) {
  for (uint32_t i = 0; i < plan->groups.count; i++)
    if (plan->constraints.items[plan->groups.items[i].constraint].kind != CONSTRAINT_STRATEGY)
      return true;
  return false;
}

static bool schedule_beats(const Schedule *schedule, const Schedule *rival, bool slots_first) {
  if (slots_first && schedule->solution.cost != rival->solution.cost)
    return schedule->solution.cost < rival->solution.cost;
  return candidate_beats(&schedule->best, &rival->best);
}

static Candidate better(Candidate a, Candidate b) { return candidate_beats(&b, &a) ? b : a; }

// The best order under the barriers alone. The input and LLVM's order each get a short search, if
// there is work enough for that. LLVM's competes as it is too: made leaner, it may lose what let
// the waves of a SIMD overlap.
static Candidate schedule_freely(Search *search, const Dag *fenced, uint64_t work) {
  const uint32_t *host = search->region->host_order;
  if (search->earlier && dag_allows(search->arena, fenced, search->earlier)) {
    Candidate earlier = search_judge(search, search->earlier);
    if (!earlier.excess)
      return earlier;
    // The order of its matrix instructions may be what takes the registers.
    Candidate lean = start_from(search, fenced, order_identity(search->arena, fenced->count));
    if (start_from(search, fenced, earlier.order).excess > lean.excess &&
        lean.excess < earlier.excess)
      return search_and_polish(search, fenced, lean, work * heuristics.retry_share);
    return search_and_polish(search, fenced, earlier, work);
  }
  uint64_t begun = search_work(search), each = work / heuristics.start_share;
  Candidate start = start_from(search, fenced, order_identity(search->arena, fenced->count));
  if (host && (each > search_work(search) - begun || start.excess)) {
    start = search_improve(search, fenced, start, each);
    start = better(start, search_improve(search, fenced, start_from(search, fenced, host), each));
  }
  if (host && dag_allows(search->arena, fenced, host))
    start = better(start, search_judge(search, host));
  return search_and_polish(search, fenced, start,
                           work - MINIMUM(work, search_work(search) - begun));
}

// Follows the schedule as far as `limit` allows, and returns the group edges that still hold.
static EdgeList bend(Search *search, const Dag *fenced, Schedule *schedule, const uint32_t *lean,
                     Pressure limit) {
  Arena *arena = search->arena;
  const int32_t *wanted = order_positions(arena, schedule->best.order, fenced->count);
  const uint32_t *order = frugal_follow(arena, fenced, &search->values, wanted, lean, limit);
  const int32_t *position = order_positions(arena, order, fenced->count);
  EdgeList kept = {0};
  for (uint32_t i = 0; i < schedule->solution.group_edges.count; i++) {
    Edge edge = schedule->solution.group_edges.items[i];
    if (position[edge.from] < position[edge.to])
      APPEND(arena, &kept, edge);
  }
  schedule->best = search_judge(search, order);
  return kept;
}

static const char *describe_shortage(Arena *arena, Pressure peak, Pressure limit, bool spills) {
  static const char *const names[] = {"VGPRs", "AGPRs", "vector registers", "SGPRs"};
  Pool worst = POOL_VECTOR;
  for (Pool pool = 0; pool < POOL_COUNT; pool++)
    if (peak.in[pool] - limit.in[pool] > peak.in[worst] - limit.in[worst])
      worst = pool;
  return arena_format(arena, "in full it keeps %d %s live, and only %d fit without %s",
                      peak.in[worst], names[worst], limit.in[worst],
                      spills ? "spilling" : "losing a wave");
}

// Groups that the user wrote may cost a wave, but no spill. A recipe may cost neither.
static EdgeList fit_registers(Arena *arena, Search *search, const Dag *fenced, Schedule *schedule,
                              bool explicit) {
  const Region *region = search->region;
  Pressure limit = search_usable(explicit ? region->spill_limit : region->occupancy_limit);
  Pressure peak = schedule->best.peak;
  if (!pressure_excess(peak, limit))
    return schedule->solution.group_edges;
  Candidate lean = start_from(search, fenced, order_identity(search->arena, region->count));
  if (region->host_order) {
    Candidate other = start_from(search, fenced, region->host_order);
    lean = other.excess < lean.excess ? other : lean;
  }
  limit = pressure_maximum(limit, lean.peak);
  if (!pressure_excess(peak, limit))
    return schedule->solution.group_edges;
  schedule->bent = describe_shortage(arena, peak, limit, explicit);
  return bend(search, fenced, schedule, lean.order, limit);
}

Schedule schedule_balanced(Arena *arena, Search *search, const Plan *plan, bool force,
                           uint64_t work) {
  EdgeList barriers = solve_barriers(arena, plan);
  Dag fenced = with_edges(search, barriers, (EdgeList){0});
  if (!plan->groups.count)
    return (Schedule){{.barrier_edges = barriers}, schedule_freely(search, &fenced, work), NULL};

  // LLVM's order changes with debug information, so it has no say in a pipeline's members.
  uint64_t little_work = work / heuristics.assignment_share;
  const uint32_t *input = order_identity(search->arena, fenced.count);
  Candidate lean = start_from(search, &fenced, input);
  const uint32_t *preferences[] = {input, lean.order,
                                   search_improve(search, &fenced, lean, little_work).order};
  bool explicit = is_explicit(plan);
  Schedule best = {0};
  for (size_t i = 0; i < COUNT_OF(preferences); i++) {
    Schedule tried = try_solution(search, solve_fitting(arena, plan, preferences[i]),
                                  preferences[i], little_work);
    if (!i || schedule_beats(&tried, &best, explicit))
      best = tried;
  }
  EdgeList kept = force || !search->limited
                      ? best.solution.group_edges
                      : fit_registers(arena, search, &fenced, &best, explicit);
  Dag dag = with_edges(search, barriers, kept);
  best.best = search_and_polish(search, &dag, best.best, work / heuristics.final_share);
  return best;
}
