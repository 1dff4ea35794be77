#include "schedule/moves/move.h"

#include <string.h>

Mover mover_create(Arena *arena, const Dag *dag, const Values *values, const uint32_t *order) {
  return (Mover){.dag = dag,
                 .order = COPY(arena, uint32_t, order, dag->count),
                 .moved = COPY(arena, uint32_t, order, dag->count),
                 .high = dag->count,
                 .stamp = NEW(arena, uint32_t, dag->count),
                 .pressure = pressure_track_create(arena, values, order)};
}

static void copy_changed(const Mover *mover, uint32_t *to, const uint32_t *from) {
  memcpy(to + mover->first, from + mover->first, (mover->end - mover->first) * sizeof *to);
}

bool mover_try(Mover *mover, int64_t from, int64_t direction, uint32_t distance) {
  const Dag *dag = mover->dag;
  const uint32_t *order = mover->order;
  if (from < mover->low || from >= mover->high)
    return false;
  copy_changed(mover, mover->moved, order);
  uint32_t move = ++mover->moves;
  mover->stamp[order[from]] = move;
  int64_t filled = from;
  int64_t at = from;
  for (; at >= mover->low && at < mover->high && distance; at += direction) {
    uint32_t node = order[at];
    if (mover->stamp[node] != move) {
      mover->moved[filled] = node;
      filled += direction;
      distance--;
      continue;
    }
    const Neighbours *tied = direction > 0 ? &dag->successors[node] : &dag->predecessors[node];
    for (uint32_t i = 0; i < tied->count; i++)
      mover->stamp[direction > 0 ? tied->edges[i].to : tied->edges[i].from] = move;
  }
  bool changed = filled != from;
  for (int64_t i = from; i != at; i += direction)
    if (mover->stamp[order[i]] == move) {
      mover->moved[filled] = order[i];
      filled += direction;
    }
  mover->first = (uint32_t)(direction > 0 ? from : at + 1);
  mover->end = (uint32_t)(direction > 0 ? at : from + 1);
  return changed;
}

Pressure mover_weigh(Mover *mover) {
  return pressure_track_try(&mover->pressure, mover->moved, mover->first, mover->end);
}

void mover_keep(Mover *mover) {
  pressure_track_accept(&mover->pressure);
  copy_changed(mover, mover->order, mover->moved);
}
