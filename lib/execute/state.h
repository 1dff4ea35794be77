// A workgroup while it runs.
#ifndef IGLP_EXECUTE_STATE_H
#define IGLP_EXECUTE_STATE_H

#include "analysis/finding.h"
#include "execute/inputs/world.h"
#include "execute/memory/address.h"
#include "execute/memory/stores.h"
#include "execute/program.h"
#include "machine/timing/banks.h"

// The operations of a queue complete in order, but for the last three, of which only a wait for 0
// proves anything.
typedef enum Queue {
  QUEUE_LOAD,
  QUEUE_STORE,
  QUEUE_LDS,
  QUEUE_ASYNC,
  QUEUE_SCALAR,
  QUEUE_FLAT_GLOBAL,
  QUEUE_FLAT_LDS,
  QUEUE_COUNT
} Queue;

// One execution of a memory instruction.
typedef struct Flight {
  const Instruction *instruction;
  uint32_t queue, number; // in that queue of its wave, from 1
} Flight;

// The latest load into a register.
typedef struct Arrival {
  Flight flight;
  uint64_t lanes;
  uint32_t bits;
} Arrival;

typedef struct Progress {
  uint32_t issued[QUEUE_COUNT], landed[QUEUE_COUNT];
  const Instruction *barrier; // at which this was so
} Progress;

// With split barriers, a wave may have arrived at two more than another has passed.
enum { KEPT_BARRIERS = 4 };

typedef struct Wave {
  uint32_t number;
  Place place;
  Registers registers;
  uint8_t *scratch;  // each lane's in turn
  Arrival *arrivals; // by cell
  Progress progress, at_barriers[KEPT_BARRIERS];
  uint32_t arrived, passed; // barriers
  bool is_waiting;
  const Instruction *latest;
  const Instruction *end; // with which it ended, or NULL
} Wave;

// What happened at one instruction.
typedef struct Visits {
  uint32_t count, waves; // `waves` is a set
  Conflict conflict;
} Visits;

typedef struct Execution {
  Arena *arena;
  const Machine *machine;
  Program *program;
  World *world;
  bool checks; // for late results, races and bank conflicts
  Wave *waves;
  uint32_t wave_count, lanes;
  uint32_t released;  // barriers
  bool was_staggered; // the waves met at different instructions for the latest of them
  uint8_t *lds;
  uint32_t lds_bytes, scratch_bytes;
  struct Shadow *shadow; // of the LDS
  Stores stores;
  uint64_t stored_regions; // a set, by a hash of their high words
  uint32_t steps;
  Visits **visits; // by routine, then by instruction
  FindingList findings;
  bool is_stopped;
} Execution;

// Keeps a finding unless one of its kind already names either instruction. Returns it for the
// caller to word, or else NULL.
Finding *execution_find(Execution *execution, FindingKind kind, const Instruction *instruction,
                        const Instruction *producer);

// For a fault after which the run cannot go on.
void execution_stop(Execution *execution, FindingKind kind, const Instruction *instruction,
                    const char *mend, const char *format, ...) PRINTF_LIKE(5);

static inline const Action *place_action(Place place) {
  return &place.routine->actions[place.index];
}

#endif
