// The three scheduling hints. They are not instructions: each stands at a position between two.
#ifndef IGLP_PROGRAM_HINT_H
#define IGLP_PROGRAM_HINT_H

#include "support/diagnostics.h"

// sched_barrier(0) is no hint but an instruction with INSTRUCTION_BOUNDARY.
typedef enum HintKind { HINT_BARRIER, HINT_GROUP, HINT_STRATEGY } HintKind;

typedef struct Hint {
  HintKind kind;
  uint32_t position; // how many instructions of its function, or region, are above it
  uint32_t mask;     // for HINT_STRATEGY, the argument of iglp_opt
  int32_t size, sync_id;
  Location location;
  uint32_t block; // in a compiler's function, where one position may end a block and start the next
} Hint;

typedef LIST(Hint) HintList;

#endif
