// Makes a region's new code as long as its old, so that an object can be rewritten in place.
#ifndef IGLP_DRIVER_ASSEMBLY_FIT_H
#define IGLP_DRIVER_ASSEMBLY_FIT_H

#include "driver/assembly/waits.h"

// Joins waits while the code is longer than `room` bytes, and adds nops while it is shorter. The
// input's instructions must have their sizes. `start` is the state in front of the code, and the
// flow is left at its end. Returns how many bytes too long it still is.
uint32_t fit_to_room(const Padder *padder, Flow *flow, FlowPoint start, uint32_t room,
                     InstructionList *code);

#endif
