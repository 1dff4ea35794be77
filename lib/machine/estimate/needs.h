// The waits and nops of any order of one trip.
//
// The dependences fix which write each operand meets, so the pairs of instructions that can need a
// wait or a nop are found once. An order then only has to measure their distances.
#ifndef IGLP_MACHINE_ESTIMATE_NEEDS_H
#define IGLP_MACHINE_ESTIMATE_NEEDS_H

#include "machine/cu/input.h"

// From an instruction to an earlier one, which may be of the trip before.
typedef struct Link {
  uint32_t node;
  int32_t amount;
} Link;

typedef LIST(Link) LinkList;

// What one instruction needs of others. Its links stand together, in the order of these fields.
typedef struct Requirement {
  uint32_t loads;   // the first of those whose result it touches; the amount is their counter
  uint32_t hazards; // the amount is in wait states
  uint32_t delays;  // the amount is in clocks from issue to issue, which the hardware enforces
  uint32_t end;
  WaitCounts wait;            // its own
  uint8_t worth;              // in wait states
  uint8_t counters, accesses; // that it raises, and by how many
  bool counts;                // it has a wait of its own, or raises a counter
  bool overtakes;             // it may complete before earlier accesses on its counters
  bool waits_last;            // its wait follows its accesses
  bool is_fence;              // its wait is an instruction only where it waits for something
} Requirement;

// An instruction in its place.
typedef struct Placed {
  uint32_t node;
  uint32_t cause;  // the node behind its wait or its nops, or NONE
  WaitCounts wait; // attached, and its own
  uint8_t slots;   // that the attached wait and nops take
} Placed;

typedef struct NeedFinder {
  const Requirement *requirements;
  const Link *links;
  uint32_t count;
  uint8_t weakest[COUNTER_COUNT];
  bool waits_are_states; // a wait counts towards a hazard's distance
  // The order so far.
  int32_t position; // in wait states
  uint32_t issued[COUNTER_COUNT], retired[COUNTER_COUNT], overtaker[COUNTER_COUNT];
  int32_t *behind;  // for each node, the position that follows it
  uint32_t *number; // for each node and counter, how many accesses had issued with it
} NeedFinder;

// `lone` is set up for a wave that shares nothing. Node i is instruction i of the path.
NeedFinder needs_create(Arena *arena, const Setup *lone, const Path *path);

void needs_reset(NeedFinder *finder);
// What the node would need if it came next.
Placed needs_peek(const NeedFinder *finder, uint32_t node);
Placed needs_take(NeedFinder *finder, uint32_t node);
// Takes one trip: `count` nodes in `order`, and then the others as they stand.
void needs_take_trip(NeedFinder *finder, const uint32_t *order, uint32_t count, Placed *trip);
// Places `count` nodes as if they came next, and leaves the finder as it is. `saved` has room for
// COUNTER_COUNT numbers a node. None of them may have been among the latest that it took.
void needs_try(const NeedFinder *finder, const uint32_t *nodes, uint32_t count, Placed *placed,
               uint32_t *saved);

#endif
