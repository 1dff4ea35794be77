// When each instruction is due.
#ifndef IGLP_SCHEDULE_DEADLINE_H
#define IGLP_SCHEDULE_DEADLINE_H

#include "schedule/view.h"

// Schedules the region from its end upwards, with latencies and each unit's rate, and returns the
// clock at which each node issues there. Of two nodes that are both possible, the one of higher
// `rank` goes lower. `lead` is the least time from each node's issue to the region's end.
int32_t *deadlines_find(Arena *arena, const View *view, const Dag *dag, const int32_t *rank,
                        const int32_t *lead);

#endif
