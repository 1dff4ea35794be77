#include "schedule/deadline.h"

// Clocks count back from the region's end.
typedef struct Backward {
  const View *view;
  const int32_t *rank;
  int32_t *start; // of a placed node; for a ready one, the least that its successors allow
  int32_t wave, unit[KIND_COUNT];
} Backward;

static Kind kind_of(const Backward *backward, uint32_t node) {
  return backward->view->region->instructions[node].opcode->kind;
}

// By how much placing the node next would leave the wave idle.
static int32_t idle_clocks(const Backward *backward, uint32_t node) {
  const Timing *timing = &backward->view->timing[node];
  int32_t start =
      MAXIMUM(backward->start[node], backward->unit[kind_of(backward, node)] + timing->occupancy);
  return MAXIMUM(0, start - timing->issue - backward->wave);
}

// Returns an index into `ready`. The matrix pipe is kept busy first.
static uint32_t pick(const Backward *backward, const IndexList *ready) {
  uint32_t best = 0;
  int64_t best_key = INT64_MAX;
  for (uint32_t i = 0; i < ready->count; i++) {
    uint32_t node = ready->items[i];
    int64_t urgency = 2 * idle_clocks(backward, node) + (kind_of(backward, node) != KIND_MATRIX);
    int64_t key = urgency * ((int64_t)1 << 32) - backward->rank[node];
    if (key < best_key) {
      best_key = key;
      best = i;
    }
  }
  return best;
}

int32_t *deadlines_find(Arena *arena, const View *view, const Dag *dag, const int32_t *rank,
                        const int32_t *lead) {
  Backward backward = {view, rank, COPY(arena, int32_t, lead, dag->count), 0, {0}};
  int32_t *start = backward.start;
  uint32_t *waiting = NEW(arena, uint32_t, dag->count);
  IndexList ready = {NEW(arena, uint32_t, dag->count), 0, dag->count};
  for (uint32_t node = 0; node < dag->count; node++) {
    waiting[node] = dag->successors[node].count;
    if (!waiting[node])
      ready.items[ready.count++] = node;
  }
  while (ready.count) {
    uint32_t index = pick(&backward, &ready);
    uint32_t node = ready.items[index];
    ready.items[index] = ready.items[--ready.count];
    backward.wave += idle_clocks(&backward, node) + view->timing[node].issue;
    start[node] = backward.unit[kind_of(&backward, node)] = backward.wave;
    for (uint32_t i = 0; i < dag->predecessors[node].count; i++) {
      uint32_t from = dag->predecessors[node].edges[i].from;
      if (--waiting[from])
        continue;
      for (uint32_t k = 0; k < dag->successors[from].count; k++)
        start[from] = MAXIMUM(start[from], start[dag->successors[from].edges[k].to] +
                                               view_distance(view, from, k));
      ready.items[ready.count++] = from;
    }
  }
  for (uint32_t node = 0; node < dag->count; node++)
    start[node] = backward.wave - start[node];
  return start;
}
