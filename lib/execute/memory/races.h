// Races on LDS. One wave's access comes before another's only if a wait forced it before its wave
// arrived at a barrier that the other has passed. So it does not matter how the waves were
// interleaved in this run.
#ifndef IGLP_EXECUTE_MEMORY_RACES_H
#define IGLP_EXECUTE_MEMORY_RACES_H

#include "execute/state.h"

typedef enum Touch { TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC } Touch;

struct Shadow *races_create(const Execution *execution);

// Starts an instruction. The calls of races_touch that follow are for its lanes.
void races_begin(Execution *execution, const Wave *wave, Flight flight, Touch touch);

// For bytes that are in bounds. `data` is what a write is about to put there.
void races_touch(Execution *execution, uint32_t address, uint32_t size, const uint8_t *data);

#endif
