#include "groups/solvers/problem.h"

#include "groups/solvers/solve.h"

static uint32_t find_supply(Arena *arena, const Plan *plan, Pipeline *pipeline,
                            const Group *group) {
  Word *matching = NULL;
  for (uint32_t i = pipeline->supplies.count; i--;) {
    const Supply *supply = &pipeline->supplies.items[i];
    if (supply->mask == group->mask && supply->among == group->among)
      return i;
    if (supply->mask == group->mask)
      matching = supply->matching;
  }
  APPEND(arena, &pipeline->supplies,
         (Supply){.mask = group->mask,
                  .among = group->among,
                  .matching = matching ? matching : plan_matching(arena, plan, group->mask),
                  .nodes = bitset_create(arena, plan->region->count)});
  return pipeline->supplies.count - 1;
}

// The ends of a supply's groups never fall, so it grows from the top of the region.
static void gather_candidates(Arena *arena, const Plan *plan, Pipeline *pipeline) {
  uint32_t words = bitset_words(plan->region->count);
  uint32_t *gathered_to = NEW(arena, uint32_t, pipeline->supplies.count);
  pipeline->items = bitset_create(arena, plan->region->count);
  for (uint32_t i = 0; i < pipeline->stages.count; i++) {
    Stage *stage = &pipeline->stages.items[i];
    Supply *supply = &pipeline->supplies.items[stage->supply];
    uint32_t capacity = plan->groups.items[stage->group].capacity;
    for (uint32_t *node = &gathered_to[stage->supply]; capacity && *node < stage->end; ++*node) {
      if (!bitset_has(supply->matching, *node))
        continue;
      bitset_add(pipeline->items, *node);
      if (!supply->among || bitset_has(supply->among, *node)) {
        bitset_add(supply->nodes, *node);
        supply->count++;
      }
    }
    stage->room = MINIMUM(capacity, supply->count);
    supply->slots += stage->room;
    supply->fillable = MINIMUM(supply->fillable + stage->room, supply->count);
  }
  Word *usable = bitset_create(arena, plan->region->count);
  for (uint32_t i = 0; i < pipeline->supplies.count; i++) {
    pipeline->fillable += pipeline->supplies.items[i].fillable;
    bitset_unite(usable, pipeline->supplies.items[i].nodes, words);
  }
  pipeline->fillable = MINIMUM(pipeline->fillable, bitset_count(usable, words));
}

static Pipeline *find_pipeline(Arena *arena, PipelineList *list, const Group *group,
                               bool by_constraint) {
  for (uint32_t i = list->count; i--;)
    if (list->items[i].sync_id == group->sync_id &&
        (!by_constraint || list->items[i].constraint == group->constraint))
      return &list->items[i];
  APPEND(arena, list, (Pipeline){.sync_id = group->sync_id, .constraint = group->constraint});
  return &list->items[list->count - 1];
}

static PipelineList collect_pipelines(Arena *arena, const Plan *plan, bool by_constraint) {
  PipelineList list = {0};
  for (int hinted = 1; hinted >= 0; hinted--)
    for (uint32_t i = 0; i < plan->groups.count; i++) {
      const Group *group = &plan->groups.items[i];
      if ((plan->constraints.items[group->constraint].kind == CONSTRAINT_GROUPS) != hinted)
        continue;
      Pipeline *pipeline = find_pipeline(arena, &list, group, by_constraint);
      APPEND(arena, &pipeline->stages,
             (Stage){i, find_supply(arena, plan, pipeline, group), group->candidates_end, 0});
      pipeline->has_rules |= group->rules.count > 0;
    }
  for (uint32_t i = 0; i < list.count; i++)
    gather_candidates(arena, plan, &list.items[i]);
  return list;
}

PipelineList pipelines_by_constraint(Arena *arena, const Plan *plan) {
  return collect_pipelines(arena, plan, true);
}

// LLVM enters the sync ids in a hash table from the bottom of the region up, and solves them from
// the table's last bucket to its first.
static PipelineList pipelines_as_llvm(Arena *arena, const Plan *plan) {
  PipelineList list = collect_pipelines(arena, plan, false);
  uint32_t size = 64;
  while (4 * list.count >= 3 * size)
    size *= 2;
  const Pipeline **buckets = NEW(arena, const Pipeline *, size);
  const Pipeline **ended_by = NEW(arena, const Pipeline *, plan->groups.count);
  for (uint32_t i = 0; i < list.count; i++)
    ended_by[list.items[i].stages.items[list.items[i].stages.count - 1].group] = &list.items[i];
  for (uint32_t group = plan->groups.count; group--;) {
    if (!ended_by[group])
      continue;
    uint32_t bucket = 37U * (uint32_t)ended_by[group]->sync_id % size;
    for (uint32_t step = 1; buckets[bucket]; step++)
      bucket = (bucket + step) % size;
    buckets[bucket] = ended_by[group];
  }
  PipelineList sorted = {0};
  while (size--)
    if (buckets[size])
      APPEND(arena, &sorted, *buckets[size]);
  return sorted;
}

Problem problem_create(Arena *results, Arena *scratch, const Plan *plan) {
  Problem problem = {.plan = plan, .barrier_edges = solve_barriers(results, plan)};
  problem.pipelines =
      plan->as_llvm ? pipelines_as_llvm(scratch, plan) : pipelines_by_constraint(scratch, plan);
  problem.dag = dag_extend(scratch, &plan->region->dag, problem.barrier_edges);
  problem.reach = reach_create(scratch, &problem.dag);
  for (uint32_t i = 0; i < problem.pipelines.count; i++)
    problem.item_count += bitset_count(problem.pipelines.items[i].items, problem.reach.words);
  problem.miss_penalty = problem.item_count / 2 + 1;
  return problem;
}

IndexList *members_copy(Arena *arena, const Plan *plan, const IndexList *members) {
  IndexList *copy = NEW(arena, IndexList, plan->groups.count);
  for (uint32_t i = 0; i < plan->groups.count; i++)
    if (members[i].count)
      copy[i] = (IndexList){COPY(arena, uint32_t, members[i].items, members[i].count),
                            members[i].count, members[i].count};
  return copy;
}
