// Which model times a region, and its timeline there.
#ifndef IGLP_ANALYSIS_TRIP_H
#define IGLP_ANALYSIS_TRIP_H

#include "machine/cu/launch.h"

// Each region of a loop is timed with its whole trip. For the small regions of a long loop, that
// would take too long on the model of the whole CU, so they get the quick estimate.
bool trip_runs_on_cu(const Machine *machine, const Region *region);

// What the region says of its launch, unless the machine says otherwise.
Occupancy trip_launch(const Machine *machine, const Region *region);

// The region in `order`, followed by the rest of its trip. Only the trip's last branch, and those
// that must be, are taken.
Path trip_path(Arena *arena, const Region *region, const uint32_t *order);

// `estimate` is a model for the region that attaches waits and nops.
Timeline trip_timeline(Arena *arena, Model *estimate, const Region *region, const uint32_t *order);

// The work that the region's trip gives the busiest unit; 0 clocks outside a GPU's loop.
Bound trip_busiest_unit(Arena *arena, const Machine *machine, const Region *region);

// On the whole CU, however long the trip is.
int32_t trip_clocks_on_cu(Arena *arena, const Machine *machine, const Region *region,
                          const uint32_t *order);

#endif
