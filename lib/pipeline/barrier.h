// Masked sched_barrier hints.
#ifndef IGLP_PIPELINE_BARRIER_H
#define IGLP_PIPELINE_BARRIER_H

#include "pipeline/plan.h"

// The nodes that may not cross a barrier with this mask.
Word *barrier_held_nodes(Arena *arena, const Plan *plan, uint32_t mask);

#endif
