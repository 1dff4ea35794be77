// How late a lone wave's accesses could be without holding up a loop's trip.
//
// Positions are those of the order that the estimator has loaded, and count on into later trips.
#ifndef IGLP_MACHINE_ESTIMATE_SLACK_H
#define IGLP_MACHINE_ESTIMATE_SLACK_H

#include "machine/estimate/estimate.h"

typedef enum MemoryPath { PATH_LDS, PATH_GLOBAL, PATH_COUNT } MemoryPath;

// The clocks of one position.
typedef struct Mark {
  int32_t arrival;
  int32_t due;              // a wait here that ended by then would hold nothing up
  int32_t busy[PATH_COUNT]; // nor would a path that was busy until then
} Mark;

typedef struct Slack {
  Mark *marks;
  uint32_t count;
  int32_t period; // from one trip to the next
} Slack;

// For each node, the position of the wait that forces its access. NONE if the next trip has none.
const uint32_t *slack_find_waits(Arena *arena, const Estimator *estimator);

// Runs one more trip of the wave that estimator_start has started.
Slack slack_find(Arena *arena, Estimator *estimator, const uint32_t *waits);

static inline int64_t slack_due(const Slack *slack, uint32_t position) {
  return slack->marks[position % slack->count].due +
         (int64_t)(position / slack->count) * slack->period;
}

#endif
