#include "schedule/frugal.h"

#include "schedule/frontier.h"

// The ready node of lowest rank among those that do not raise the pressure, or NONE.
static uint32_t free_node(const Frontier *frontier, const int32_t *rank) {
  uint32_t best = NONE;
  for (uint32_t i = 0; i < frontier->ready_count; i++) {
    uint32_t node = frontier->ready[i];
    if (best != NONE && rank[node] > rank[best])
      continue;
    Pressure growth = frontier->growth[node];
    if (growth.in[POOL_VECTOR] <= 0 && growth.in[POOL_SGPR] <= 0)
      best = node;
  }
  return best;
}

// Walks up from the top of `path` to a ready node that it needs.
static uint32_t needed_node(Arena *arena, const Frontier *frontier, const int32_t *rank,
                            IndexList *path) {
  for (;;) {
    uint32_t node = path->items[path->count - 1];
    if (!frontier->waiting[node])
      return node;
    const Neighbours *predecessors = &frontier->dag->predecessors[node];
    uint32_t best = NONE;
    for (uint32_t i = 0; i < predecessors->count; i++) {
      uint32_t from = predecessors->edges[i].from;
      if (frontier->waiting[from] != NONE && (best == NONE || rank[from] < rank[best]))
        best = from;
    }
    APPEND(arena, path, best);
  }
}

// What is worked for: the matrix instructions, then what nothing waits for.
static IndexList find_goals(Arena *arena, const Region *region, const Dag *dag,
                            const uint32_t *guide) {
  IndexList goals = {NEW(arena, uint32_t, dag->count), 0, dag->count};
  for (uint32_t i = 0; i < dag->count; i++)
    if (region->instructions[guide[i]].opcode->kind == KIND_MATRIX)
      APPEND(arena, &goals, guide[i]);
  for (uint32_t i = 0; i < dag->count; i++)
    if (!dag->successors[guide[i]].count)
      APPEND(arena, &goals, guide[i]);
  return goals;
}

const uint32_t *frugal_order(Arena *arena, const Region *region, const Dag *dag,
                             const Values *values, const uint32_t *guide) {
  const int32_t *rank = order_positions(arena, guide, dag->count);
  IndexList goals = find_goals(arena, region, dag, guide);
  IndexList path = {0};
  Frontier frontier = frontier_create(arena, dag, values);
  for (uint32_t next_goal = 0; frontier.ready_count;) {
    uint32_t node = free_node(&frontier, rank);
    while (node == NONE) {
      if (!path.count)
        APPEND(arena, &path, goals.items[next_goal++]);
      if (frontier.waiting[path.items[path.count - 1]] == NONE)
        path.count--;
      else
        node = needed_node(arena, &frontier, rank, &path);
    }
    frontier_take(&frontier, node);
  }
  return frontier.order;
}

const uint32_t *frugal_follow(Arena *arena, const Dag *dag, const Values *values,
                              const int32_t *rank, const uint32_t *reference, Pressure limit) {
  const uint32_t *wanted = dag_sort(arena, dag, rank);
  if (!pressure_excess(pressure_peak(arena, values, wanted), limit))
    return wanted;
  Frontier frontier = frontier_create(arena, dag, values);
  frontier_limit(arena, &frontier, reference, limit);
  while (frontier.ready_count) {
    uint32_t best = reference[frontier.front];
    for (uint32_t i = 0; i < frontier.ready_count; i++)
      if (rank[frontier.ready[i]] < rank[best] && frontier_allows(&frontier, frontier.ready[i]))
        best = frontier.ready[i];
    frontier_take(&frontier, best);
  }
  return frontier.order;
}
