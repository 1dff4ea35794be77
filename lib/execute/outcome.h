// What a run has shown.
#ifndef IGLP_EXECUTE_OUTCOME_H
#define IGLP_EXECUTE_OUTCOME_H

#include "execute/kernel.h"

// The main loop is the one with the most matrix instructions, or one with half as many or more. In
// a kernel that has none, it is whichever runs most.
typedef struct Reach {
  bool has_matrix_loop;
  uint32_t trips;   // of the main loop, in a wave
  uint32_t covered; // instructions that ran
} Reach;

Reach execution_reach(const Execution *execution, const Kernel *kernel);

typedef struct Unreached {
  const char *block;
  Location location;
  uint32_t last_line;
} Unreached;

typedef struct RunOutcome {
  const Kernel *kernel;
  const Execution *execution;
  Reach reach;
  LIST(Unreached) unreached;
  LdsSiteList lds;      // all the accesses that ran
  StringList scrambled; // the opcodes that ran without semantics, but for matrix instructions
} RunOutcome;

RunOutcome execution_outcome(const Execution *execution, const Kernel *kernel);

uint32_t execution_errors(const Execution *execution);

#endif
