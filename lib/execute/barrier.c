#include "execute/barrier.h"

#include <string.h>

static Progress *at_barrier(Wave *wave, uint32_t number) {
  return &wave->at_barriers[number % KEPT_BARRIERS];
}

void barrier_arrive(Wave *wave, const Instruction *instruction) {
  wave->progress.barrier = instruction;
  *at_barrier(wave, ++wave->arrived) = wave->progress;
}

// Ping-pong kernels may leave out the barrier that would bring their halves level again.
static void report_absence(Execution *execution, const Wave *absent, const Wave *present,
                           const Instruction *barrier) {
  Finding *finding = execution_find(execution, FINDING_BARRIER, barrier, absent->end);
  if (!finding)
    return;
  finding->message =
      arena_format(execution->arena, "wave %u waits at this barrier, but wave %u ends without it",
                   present->number, absent->number);
  finding->mend = "make every wave pass the same number of barriers";
  if (execution->was_staggered)
    finding->severity = SEVERITY_WARNING;
}

static bool release_one(Execution *execution) {
  uint32_t next = execution->released + 1;
  Wave *waves = execution->waves, *end = waves + execution->wave_count, *present = NULL;
  Wave *absent = NULL;
  bool is_staggered = false;
  for (Wave *wave = waves; wave < end; wave++) {
    if (wave->arrived < next && !wave->end)
      return false;
    if (wave->arrived < next)
      absent = absent ? absent : wave;
    else if (present)
      is_staggered |= at_barrier(wave, next)->barrier != at_barrier(present, next)->barrier;
    else
      present = wave;
  }
  if (!present)
    return false;
  if (absent)
    report_absence(execution, absent, present, at_barrier(present, next)->barrier);
  for (Wave *wave = waves; wave < end; wave++) {
    if (wave->arrived >= next)
      continue;
    // A wave ends only when its accesses have.
    memcpy(wave->progress.landed, wave->progress.issued, sizeof(wave->progress.landed));
    barrier_arrive(wave, wave->end);
  }
  execution->was_staggered = is_staggered && !absent;
  execution->released = next;
  return true;
}

void barrier_release(Execution *execution) {
  while (release_one(execution))
    ;
  for (uint32_t i = 0; i < execution->wave_count; i++) {
    Wave *wave = &execution->waves[i];
    if (wave->is_waiting && wave->passed < execution->released) {
      wave->is_waiting = false;
      wave->passed++;
    }
  }
}
