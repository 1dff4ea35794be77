#include "machine/cu/tally.h"

typedef struct Sums {
  int64_t issue, ready, done; // from the start of the trip
  int64_t exposed, uncovered;
  int64_t stalled[STALL_COUNT];
  Cost cause; // of the longest stall for the cause that has the most
  int32_t longest;
  uint32_t count;
} Sums;

struct Tally {
  uint32_t count, first_trip, end_trip;
  Sums *sums;
};

Tally *tally_create(Arena *arena, uint32_t count, uint32_t first_trip, uint32_t end_trip) {
  Tally tally = {count, first_trip, end_trip, NEW(arena, Sums, count)};
  return COPY(arena, Tally, &tally, 1);
}

void tally_add(Tally *tally, uint32_t trip, uint32_t index, int32_t trip_start, int32_t free,
               const Cost *cost, Idle idle) {
  if (trip < tally->first_trip || trip >= tally->end_trip)
    return;
  Sums *sums = &tally->sums[index];
  sums->count++;
  sums->exposed += idle.exposed;
  sums->uncovered += idle.uncovered;
  sums->issue += cost->issue - trip_start;
  sums->ready += cost->ready - trip_start;
  sums->done += cost->done - trip_start;
  sums->stalled[cost->stall] += cost->issue - free;
  if (cost->stall == sums->cause.stall
          ? cost->issue - free >= sums->longest
          : sums->stalled[cost->stall] >= sums->stalled[sums->cause.stall]) {
    sums->cause = *cost;
    sums->longest = cost->issue - free;
  }
}

static int32_t mean(int64_t sum, uint32_t count) {
  return count ? (int32_t)((sum + count / 2) / count) : 0;
}

Timeline tally_timeline(Arena *arena, const Tally *tally, const Demand *demands,
                        const GpuFigures *gpu, const Instruction *const *instructions) {
  Timeline timeline = {.issues = NEW(arena, Issue, tally->count), .count = tally->count};
  for (uint32_t i = 0; i < tally->count; i++) {
    const Sums *sums = &tally->sums[i];
    Issue issue = {instructions[i], sums->cause,
                   demand_timing(gpu, demand_of(demands, instructions[i]), instructions[i]),
                   mean(sums->exposed, sums->count), mean(sums->uncovered, sums->count)};
    issue.cost.issue = mean(sums->issue, sums->count);
    issue.cost.ready = timeline.clocks = mean(sums->ready, sums->count);
    issue.cost.done = mean(sums->done, sums->count);
    timeline.issues[i] = issue;
    timeline.matrix_clocks += issue.timing.matrix;
  }
  return timeline;
}
