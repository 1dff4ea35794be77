// What the page shows of a loop beyond the region that was scheduled.
#ifndef IGLP_REPORT_PAGE_TRIP_H
#define IGLP_REPORT_PAGE_TRIP_H

#include "report/scene.h"

// The live vector registers at each position of the track's timeline.
int32_t *trip_registers(Arena *arena, const Scene *scene, const Track *track);

// Each value that is made or read outside the region, from its writer to its reader. A reader may
// be of the next trip.
EdgeList trip_values(Arena *arena, const Scene *scene);

#endif
