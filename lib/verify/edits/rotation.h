// Proves that a rotated loop computes what the loop did, for any number of trips.
#ifndef IGLP_VERIFY_EDITS_ROTATION_H
#define IGLP_VERIFY_EDITS_ROTATION_H

#include "dag/region.h"

// The region is a loop of one block, all but the `branches` that end it. `order` is the new trip,
// and `is_deferred` marks its nodes that belong to the trip before. Returns NULL, or an objection.
const char *verify_rotation(Arena *arena, const Region *region, InstructionList branches,
                            const uint32_t *order, const bool *is_deferred);

#endif
