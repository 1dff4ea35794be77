// An order being built from the top: the nodes that are ready, and those that the registers allow.
//
// It keeps a reference order of the nodes that are left. A node may jump the queue only if the
// reference order, after it, still fits the limit. So an order can always be finished, and its
// pressure passes the limit only where the reference order's does.
#ifndef IGLP_SCHEDULE_FRONTIER_H
#define IGLP_SCHEDULE_FRONTIER_H

#include "registers/pressure.h"

typedef struct Frontier {
  const Dag *dag;
  const Values *values;
  uint32_t *ready, ready_count;
  uint32_t *order, count; // so far
  uint32_t *waiting;      // for each node, its edges from nodes not yet taken; NONE once taken
  uint32_t *slot;         // for each ready node, its index in `ready`
  uint32_t *readers_left; // for each value
  Pressure *growth;       // for each node, by how much taking it now changes the pressure

  // The rest is unused without a limit.
  const uint32_t *reference;
  const int32_t *position; // in the reference order
  uint32_t front;          // the first position whose node is not taken
  Pressure room_now;
  Pressure *room;       // below each position
  Pressure *least_room; // from `front` down to each position before `least_known`
  uint32_t least_known;
} Frontier;

Frontier frontier_create(Arena *arena, const Dag *dag, const Values *values);
// `reference` is an order that the graph allows.
void frontier_limit(Arena *arena, Frontier *frontier, const uint32_t *reference, Pressure limit);

bool frontier_allows(Frontier *frontier, uint32_t node);
void frontier_take(Frontier *frontier, uint32_t node);

#endif
