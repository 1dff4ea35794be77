// The list scheduler. At each step it asks the model what each candidate would cost.
#ifndef IGLP_SCHEDULE_LIST_H
#define IGLP_SCHEDULE_LIST_H

#include "schedule/frontier.h"
#include "schedule/timer.h"

// Finishes the frontier's order, as it would follow a trip in the order that the timer has loaded.
const uint32_t *list_schedule(Arena *arena, Timer *timer, Pace pace, Frontier *frontier,
                              const int32_t *deadline, Penalties penalties);

#endif
