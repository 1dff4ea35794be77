// Tries small changes to an order, each of which its graph allows.
#ifndef IGLP_SCHEDULE_MOVES_MOVE_H
#define IGLP_SCHEDULE_MOVES_MOVE_H

#include "dag/dag.h"
#include "registers/pressure.h"

typedef struct Mover {
  const Dag *dag;
  uint32_t *order;        // as last kept
  uint32_t *moved;        // with the move that is being tried
  uint32_t first, end;    // the positions that this changes
  uint32_t low, high;     // the positions that a move may change
  uint32_t *stamp, moves; // a node goes along with the current move if its stamp is `moves`
  PressureTrack pressure;
} Mover;

Mover mover_create(Arena *arena, const Dag *dag, const Values *values, const uint32_t *order);

// Takes back a move that was not kept. Then moves the node at `from` past `distance` others in
// `direction`, with all that must go with it. False if nothing changes.
bool mover_try(Mover *mover, int64_t from, int64_t direction, uint32_t distance);
// The peak pressure at the positions that the move changes.
Pressure mover_weigh(Mover *mover);
// Keeps the move, which must have been weighed.
void mover_keep(Mover *mover);

#endif
