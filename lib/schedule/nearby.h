// A region with as much of its trip as bears on its order.
#ifndef IGLP_SCHEDULE_NEARBY_H
#define IGLP_SCHEDULE_NEARBY_H

#include "dag/region.h"

// A copy for timing alone, which costs the same however large the loop and the function are. Of a
// long trip it keeps what runs just after the region and just before. Its virtual cells have new,
// dense numbers, so it says nothing of what is live.
const Region *nearby_region(Arena *arena, const Region *region);

#endif
