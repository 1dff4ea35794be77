// The checker of schedules. It works from operands and alias facts, and reads no edge.
#ifndef IGLP_VERIFY_ORDER_H
#define IGLP_VERIFY_ORDER_H

#include "dag/region.h"

// NULL if running the region in `order` computes what its input order does; else the objection.
const char *verify_order(Arena *arena, const Region *region, const uint32_t *order);

#endif
