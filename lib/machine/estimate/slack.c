#include "machine/estimate/slack.h"

#include "machine/estimate/issue.h"

#include <string.h>

// The accesses of one counter, oldest first.
typedef struct Queue {
  uint32_t *nodes;
  uint32_t oldest, end, pending;
} Queue;

const uint32_t *slack_find_waits(Arena *arena, const Estimator *estimator) {
  const Requirement *requirements = estimator->needs.requirements;
  uint32_t count = estimator->count, *waits = NEW(arena, uint32_t, count);
  Queue queues[COUNTER_COUNT];
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    queues[counter] = (Queue){.nodes = NEW(arena, uint32_t, 2 * (size_t)count)};
  memset(waits, 0xFF, count * sizeof *waits);
  for (uint32_t position = 0; position < 2 * count; position++) {
    const Placed *placed = &estimator->trip[position < count ? position : position - count];
    for (uint32_t left = placed->wait.counters; left; left &= left - 1) {
      Queue *queue = &queues[__builtin_ctz(left)];
      while (queue->pending > placed->wait.count[__builtin_ctz(left)]) {
        uint32_t node = queue->nodes[queue->oldest++];
        queue->pending -= requirements[node].accesses;
        waits[node] = MINIMUM(waits[node], position);
      }
    }
    for (uint32_t left = requirements[placed->node].counters; left; left &= left - 1) {
      Queue *queue = &queues[__builtin_ctz(left)];
      queue->nodes[queue->end++] = placed->node;
      queue->pending += requirements[placed->node].accesses;
    }
  }
  return waits;
}

typedef struct Served {
  int64_t issue;
  int64_t start; // the latest at which the path may take it up
} Served;

// Works up from the end of the next trip. An access may hold up its wait, the next access, and
// the one that needs its room in the queue or among the bytes in flight.
static void mark_path(Arena *arena, const Estimator *estimator, const uint32_t *waits,
                      const Slack *slack, MemoryPath path) {
  const Uses *uses = estimator->uses;
  bool lds = path == PATH_LDS;
  uint32_t count = estimator->count, depth = lds ? uses->lds_depth : uses->global_depth;
  Served *below = NEW(arena, Served, 2 * (size_t)count);
  uint32_t served = 0;
  int64_t start = BLOCKED;
  for (uint32_t position = 2 * count; position-- > 0;) {
    uint32_t at = position < count ? position : position - count;
    const Placed *placed = &estimator->trip[at];
    const Use *use = &uses->of[placed->node];
    if (use->unit == (lds ? GATE_LDS : GATE_GLOBAL)) {
      // An LDS access's latency and its place in the queue count from the end of its service.
      int32_t lead = lds ? use->service : 0;
      uint32_t in_flight =
          (uint32_t)MAXIMUM(uses->global_window / MAXIMUM(use->demand->global.size, 1), 1);
      start -= use->service;
      if (waits[placed->node] != NONE)
        start = MINIMUM(start, slack_due(slack, waits[placed->node] + position - at) -
                                   use->latency - lead);
      if (served >= depth)
        start = MINIMUM(start, below[served - depth].issue - lead);
      if (!lds && served >= in_flight)
        start = MINIMUM(start, below[served - in_flight].start - use->latency);
      below[served++] =
          (Served){slack_due(slack, position) + (int64_t)placed->slots * uses->slot, start};
    }
    if (position < count)
      slack->marks[at].busy[path] = (int32_t)MAXIMUM(slack->marks[at].busy[path], start);
  }
}

Slack slack_find(Arena *arena, Estimator *estimator, const uint32_t *waits) {
  const Simd *simd = &estimator->simd;
  Slack slack = {NEW(arena, Mark, estimator->count), estimator->count, 0};
  for (uint32_t i = 0; i < estimator->count; i++) {
    const Placed *placed = &estimator->trip[i];
    slack.marks[i] = (Mark){simd->waves->clock, 0, {simd->lds_free, simd->global_free}};
    step_alone(estimator, estimator->issued, placed);
    slack.marks[i].due = estimator->issued[placed->node] - placed->slots * estimator->uses->slot;
  }
  slack.period = simd->waves->clock - slack.marks->arrival;
  for (MemoryPath path = 0; path < PATH_COUNT; path++)
    mark_path(arena, estimator, waits, &slack, path);
  estimator->work += 2 * (uint64_t)estimator->count;
  return slack;
}
