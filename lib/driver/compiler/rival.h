// The code that a function keeps if a proposal is rolled back, and the trials that compare the two.
#ifndef IGLP_DRIVER_COMPILER_RIVAL_H
#define IGLP_DRIVER_COMPILER_RIVAL_H

#include "driver/compiler/phase.h"

// It is tried only when it is needed.
typedef struct Rival {
  bool tried;
  bool inside;                // this process is its trial
  const Footprint *footprint; // NULL if it does not compile
} Rival;

// Starts a trial of the function. With `timed`, its loops are timed even if it has no scratch.
Trial rival_start_trial(Compile *compile, bool timed);

// Makes sure that the rival has been tried, and timed if `ours` was. False if this is that trial,
// or none could be started.
bool rival_try(Compile *compile, Rival *rival, const Footprint *ours);

// Whether the loops of `ours` are noticeably slower. Less scratch is no gain if more lies in them.
bool rival_is_quicker(const Rival *rival, const Footprint *ours);

#endif
