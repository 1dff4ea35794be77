// LLVM's default solver.
#include "pipeline/placement.h"

static void place_cheapest(Placement *placement, uint32_t node) {
  Offer best = {.cost = NONE};
  Offer offer = placement_first_offer(placement, node);
  // Rules that remember must not be asked about groups after the first that costs nothing.
  while (best.cost && placement_next_offer(placement, &offer))
    if (offer.cost < best.cost)
      best = offer;
  if (best.cost != NONE)
    placement_place(placement, node, best.stage);
}

void placement_fill_greedily(Placement *placement) {
  FOR_EACH_BIT (node, placement->pipeline->items, placement->reach.words)
    if (!bitset_has(placement->placed, node))
      place_cheapest(placement, node);
}

Solution solve_greedy(Arena *arena, const Plan *plan) {
  Arena *scratch = arena_scratch(arena);
  Problem problem = problem_create(arena, scratch, plan);
  Placement placement = placement_create(scratch, &problem);
  RuleMemory memory = {scratch, NEW(scratch, Word *, plan->groups.count),
                       NEW(scratch, IndexList, plan->region->count),
                       NEW(scratch, IndexList, plan->region->count)};
  for (uint32_t i = 0; i < problem.pipelines.count; i++)
    if (plan->as_llvm && problem.pipelines.items[i].has_rules)
      placement.memory = &memory;
  for (uint32_t i = 0; i < problem.pipelines.count; i++) {
    placement_begin(&placement, &problem.pipelines.items[i]);
    placement_fill_greedily(&placement);
  }
  Solution solution = placement_finish(arena, &placement);
  arena_destroy(scratch);
  return solution;
}
