#include "schedule/frontier.h"

enum { AMPLE = 1 << 28 };

static void make_ready(Frontier *frontier, uint32_t node) {
  frontier->slot[node] = frontier->ready_count;
  frontier->ready[frontier->ready_count++] = node;
}

// A value's last reader frees it.
static void credit_last_reader(Frontier *frontier, uint32_t index) {
  const Value *value = &frontier->values->list.items[index];
  for (uint32_t i = 0; frontier->readers_left[index] == 1 && i < value->readers.count; i++) {
    uint32_t reader = value->readers.items[i];
    if (frontier->waiting[reader] != NONE)
      frontier->growth[reader] = pressure_difference(frontier->growth[reader], value->size);
  }
}

Frontier frontier_create(Arena *arena, const Dag *dag, const Values *values) {
  Frontier frontier = {.dag = dag,
                       .values = values,
                       .ready = NEW(arena, uint32_t, dag->count),
                       .order = NEW(arena, uint32_t, dag->count),
                       .waiting = NEW(arena, uint32_t, dag->count),
                       .slot = NEW(arena, uint32_t, dag->count),
                       .readers_left = NEW(arena, uint32_t, values->list.count),
                       .growth = COPY(arena, Pressure, values->born, dag->count)};
  for (uint32_t node = 0; node < dag->count; node++) {
    frontier.waiting[node] = dag->predecessors[node].count;
    if (!frontier.waiting[node])
      make_ready(&frontier, node);
  }
  for (uint32_t i = 0; i < values->list.count; i++) {
    frontier.readers_left[i] = values->list.items[i].readers.count;
    credit_last_reader(&frontier, i);
  }
  return frontier;
}

void frontier_limit(Arena *arena, Frontier *frontier, const uint32_t *reference, Pressure limit) {
  uint32_t count = frontier->dag->count;
  frontier->reference = reference;
  frontier->position = order_positions(arena, reference, count);
  frontier->room_now = pressure_difference(limit, frontier->values->at_entry);
  frontier->room = pressure_profile(arena, frontier->values, reference);
  frontier->least_room = NEW(arena, Pressure, count);
  for (uint32_t i = 0; i < count; i++)
    frontier->room[i] = pressure_difference(limit, frontier->room[i]);
}

static Pressure least_room_above(Frontier *frontier, uint32_t position) {
  uint32_t known = frontier->least_known;
  Pressure least = known == frontier->front ? frontier->room_now : frontier->least_room[known - 1];
  for (uint32_t i = known; i < position; i++)
    frontier->least_room[i] = least = pressure_minimum(least, frontier->room[i]);
  frontier->least_known = MAXIMUM(known, position);
  return frontier->least_room[position - 1];
}

bool frontier_allows(Frontier *frontier, uint32_t node) {
  if (!frontier->reference || (uint32_t)frontier->position[node] == frontier->front)
    return true;
  Pressure growth = frontier->growth[node];
  if (!pressure_excess(growth, (Pressure){0}))
    return true;
  Pressure room = least_room_above(frontier, (uint32_t)frontier->position[node]);
  return !pressure_excess(growth, pressure_maximum(room, (Pressure){0}));
}

static void add_room(Pressure *room, uint32_t first, uint32_t end, Pressure amount) {
  if (amount.in[POOL_VGPR] | amount.in[POOL_AGPR] | amount.in[POOL_VECTOR] | amount.in[POOL_SGPR])
    for (uint32_t i = first; i < end; i++)
      room[i] = pressure_sum(room[i], amount);
}

// The position of the value's last reader that is still to come, if all are above `position`.
static uint32_t last_reader_above(const Frontier *frontier, const Value *value, uint32_t position) {
  uint32_t last = 0;
  for (uint32_t i = value->readers.count; i-- > 0 && last < position;)
    if (frontier->waiting[value->readers.items[i]] != NONE)
      last = MAXIMUM(last, (uint32_t)frontier->position[value->readers.items[i]]);
  return last;
}

// Moves the node to the front of the reference order.
static void hoist(Frontier *frontier, uint32_t node) {
  const Values *values = frontier->values;
  uint32_t position = (uint32_t)frontier->position[node];
  Pressure growth = frontier->growth[node];
  frontier->room_now = pressure_difference(frontier->room_now, growth);
  add_room(frontier->room, frontier->front, position, pressure_difference((Pressure){0}, growth));
  for (uint32_t i = 0; position != frontier->front && i < values->reads[node].count; i++) {
    uint32_t index = values->reads[node].items[i];
    const Value *value = &values->list.items[index];
    if (frontier->readers_left[index] > 1)
      add_room(frontier->room, last_reader_above(frontier, value, position), position, value->size);
  }
  frontier->room[position] = (Pressure){{AMPLE, AMPLE, AMPLE, AMPLE}};
  while (frontier->front < frontier->dag->count &&
         frontier->waiting[frontier->reference[frontier->front]] == NONE)
    frontier->front++;
  frontier->least_known = frontier->front;
}

void frontier_take(Frontier *frontier, uint32_t node) {
  uint32_t moved = frontier->ready[--frontier->ready_count];
  frontier->ready[frontier->slot[node]] = moved;
  frontier->slot[moved] = frontier->slot[node];
  frontier->waiting[node] = NONE;
  frontier->order[frontier->count++] = node;
  if (frontier->reference)
    hoist(frontier, node);
  for (uint32_t i = 0; i < frontier->values->reads[node].count; i++) {
    frontier->readers_left[frontier->values->reads[node].items[i]]--;
    credit_last_reader(frontier, frontier->values->reads[node].items[i]);
  }
  const Neighbours *successors = &frontier->dag->successors[node];
  for (uint32_t i = 0; i < successors->count; i++)
    if (!--frontier->waiting[successors->edges[i].to])
      make_ready(frontier, successors->edges[i].to);
}
