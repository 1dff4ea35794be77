// A region as one machine sees it.
#ifndef IGLP_SCHEDULE_VIEW_H
#define IGLP_SCHEDULE_VIEW_H

#include "dag/region.h"
#include "machine/timing/timeline.h"

typedef struct View {
  const Region *region;
  Model *model;
  Timing *timing;     // of each node
  int32_t **distance; // for each node, along each of the region's edges that leave it
} View;

View view_create(Arena *arena, const Region *region, const Machine *machine);

// Along edge `index` of the node's successors, in the region's graph or one that extends it.
static inline int32_t view_distance(const View *view, uint32_t node, uint32_t index) {
  return index < view->region->dag.successors[node].count ? view->distance[node][index] : 0;
}

#endif
