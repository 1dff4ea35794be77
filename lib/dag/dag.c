#include "dag/dag.h"

// Sorts the edges by one end, keeping their order otherwise.
static Neighbours *group_edges(Arena *arena, uint32_t count, EdgeList edges, bool by_source) {
  Neighbours *groups = NEW(arena, Neighbours, count);
  Edge *sorted = NEW(arena, Edge, edges.count);
  for (uint32_t i = 0; i < edges.count; i++)
    groups[by_source ? edges.items[i].from : edges.items[i].to].count++;
  for (uint32_t node = 0, first = 0; node < count; node++) {
    groups[node].edges = sorted + first;
    first += groups[node].count;
    groups[node].count = 0;
  }
  for (uint32_t i = 0; i < edges.count; i++) {
    Neighbours *group = &groups[by_source ? edges.items[i].from : edges.items[i].to];
    sorted[group->edges - sorted + group->count++] = edges.items[i];
  }
  return groups;
}

Dag dag_build(Arena *arena, uint32_t count, EdgeList edges) {
  return (Dag){count, edges, group_edges(arena, count, edges, false),
               group_edges(arena, count, edges, true)};
}

Dag dag_extend(Arena *arena, const Dag *dag, EdgeList more) {
  if (!more.count)
    return *dag;
  uint32_t total = dag->edges.count + more.count;
  EdgeList edges = {NEW(arena, Edge, total), total, total};
  for (uint32_t i = 0; i < total; i++)
    edges.items[i] = i < dag->edges.count ? dag->edges.items[i] : more.items[i - dag->edges.count];
  return dag_build(arena, dag->count, edges);
}

bool dag_allows(Arena *arena, const Dag *dag, const uint32_t *order) {
  const int32_t *position = order_positions(arena, order, dag->count);
  for (uint32_t i = 0; i < dag->edges.count; i++)
    if (position[dag->edges.items[i].from] >= position[dag->edges.items[i].to])
      return false;
  return true;
}

// A binary heap of (rank, node) pairs, packed so that one comparison orders them.
typedef struct Heap {
  int64_t *keys;
  uint32_t count;
} Heap;

static void heap_push(Heap *heap, int32_t rank, uint32_t node) {
  int64_t key = rank * ((int64_t)1 << 32) + node;
  uint32_t at = heap->count++;
  for (; at && heap->keys[(at - 1) / 2] > key; at = (at - 1) / 2)
    heap->keys[at] = heap->keys[(at - 1) / 2];
  heap->keys[at] = key;
}

static uint32_t heap_pop(Heap *heap) {
  uint32_t node = (uint32_t)heap->keys[0];
  int64_t key = heap->keys[--heap->count];
  uint32_t at = 0;
  for (uint32_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
    child += child + 1 < heap->count && heap->keys[child + 1] < heap->keys[child];
    if (key <= heap->keys[child])
      break;
    heap->keys[at] = heap->keys[child];
  }
  heap->keys[at] = key;
  return node;
}

uint32_t *dag_sort(Arena *arena, const Dag *dag, const int32_t *rank) {
  uint32_t *order = NEW(arena, uint32_t, dag->count);
  uint32_t *waiting = NEW(arena, uint32_t, dag->count);
  Heap ready = {NEW(arena, int64_t, dag->count), 0};
  for (uint32_t node = 0; node < dag->count; node++) {
    waiting[node] = dag->predecessors[node].count;
    if (!waiting[node])
      heap_push(&ready, rank[node], node);
  }
  uint32_t placed = 0;
  while (ready.count) {
    uint32_t node = order[placed++] = heap_pop(&ready);
    for (uint32_t i = 0; i < dag->successors[node].count; i++) {
      uint32_t next = dag->successors[node].edges[i].to;
      if (!--waiting[next])
        heap_push(&ready, rank[next], next);
    }
  }
  return placed == dag->count ? order : NULL;
}

uint32_t *order_identity(Arena *arena, uint32_t count) {
  uint32_t *order = NEW(arena, uint32_t, count);
  for (uint32_t i = 0; i < count; i++)
    order[i] = i;
  return order;
}

int32_t *order_positions(Arena *arena, const uint32_t *order, uint32_t count) {
  int32_t *position = NEW(arena, int32_t, count);
  for (uint32_t i = 0; i < count; i++)
    position[order[i]] = (int32_t)i;
  return position;
}
