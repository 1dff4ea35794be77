// Finds registers for a loop's webs, so that false dependences hold the search back least.
#ifndef IGLP_DRIVER_ASSEMBLY_LOOPS_HOMES_H
#define IGLP_DRIVER_ASSEMBLY_LOOPS_HOMES_H

#include "driver/assembly/loops/webs.h"

// The trip for which they are sought.
typedef struct Outlook {
  const uint32_t *order; // which keeps the dependences of webs_set_apart
  // The last `deferred` nodes of one trip are to mix with the first `overlapped` of the next.
  uint32_t deferred, overlapped;
} Outlook;

// For webs_move. `room` has the VGPRs and AGPRs that may be used. NULL if they are too few.
const uint32_t *homes_find(Arena *arena, const Webs *webs, Outlook outlook, Pressure room);

#endif
