// Whether `auto` should give up registers, so that a SIMD holds more waves.
#ifndef IGLP_DRIVER_COMPILER_DRAFT_WAVES_H
#define IGLP_DRIVER_COMPILER_DRAFT_WAVES_H

#include "driver/compiler/draft/draft.h"

// The next higher occupancy that seems within reach and would pay, or 0.
uint32_t waves_worth_trying(Draft *draft);

// Whether a SIMD gets more done with the orders of `tight`, which is for that occupancy. Then a
// sentence that says so; else NULL.
const char *waves_gain(Draft *tight, Draft *roomy);

#endif
