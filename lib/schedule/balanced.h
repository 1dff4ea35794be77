// The default solver: it chooses members and order together, by registers and modelled clocks.
#ifndef IGLP_SCHEDULE_BALANCED_H
#define IGLP_SCHEDULE_BALANCED_H

#include "groups/solvers/solve.h"
#include "schedule/search.h"

typedef struct Schedule {
  Solution solution;
  Candidate best;
  const char *bent; // why the order breaks some of the solution's edges, or NULL
} Schedule;

// The best order under the solution's edges.
Schedule schedule_solution(Search *search, Solution solution, uint64_t work);

// With `force`, the pipeline holds whatever it costs in registers.
Schedule schedule_balanced(Arena *arena, Search *search, const Plan *plan, bool force,
                           uint64_t work);

#endif
