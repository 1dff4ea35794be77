// A region as the reports show it: its orders run through the model, side by side.
#ifndef IGLP_REPORT_SCENE_H
#define IGLP_REPORT_SCENE_H

#include "analysis/analyze.h"
#include "driver/region.h"
#include "load/resources.h"

typedef struct Track {
  const char *title;
  const uint32_t *order;
  Timeline timeline;        // of the region in that order, then of the rest of the trip
  const Pressure *pressure; // at each position of the order
} Track;

// The clock from which the wave waited to issue the instruction at that position.
static inline int32_t track_ready(const Track *track, uint32_t position) {
  return position ? track->timeline.issues[position - 1].cost.ready : 0;
}

typedef struct Scene {
  const Region *region;
  const RegionResult *result; // NULL where nothing was scheduled
  const Resources *resources; // of its kernel, or NULL
  const Stretch *stretch;     // that was analysed, or NULL. With an agreement, track 0 is measured.
  const struct Advice *advice; // or NULL
  const Function *function;    // that the stretch is in, or NULL
  bool is_hot;
  const char *setting; // of the model
  Track tracks[2];
  uint32_t track_count;
  Bound bound;
  Bound busiest; // of a scheduled loop; else 0 clocks
} Scene;

typedef LIST(Scene) SceneList;

// Before and after.
Scene scene_from_result(Arena *arena, const RegionResult *result);
// As it stands, below what a thread trace measured if there is one.
Scene scene_from_stretch(Arena *arena, const Analysis *analysis, const Stretch *stretch);

// Such as "modelled with memory latency 650, bank-conflict factor 1".
const char *scene_describe_model(Arena *arena, const Machine *machine);

// Such as "loop %bb.3, 121 instructions".
const char *scene_heading(Arena *arena, const Scene *scene);

static inline const Instruction *scene_instruction(const Scene *scene, uint32_t node) {
  const Region *region = scene->region;
  return node < region->count ? &region->instructions[node]
                              : &region->rest_of_trip[node - region->count];
}

// The node of an instruction on a track. Those of the rest of the trip follow the region's own.
uint32_t scene_node(const Scene *scene, const Track *track, uint32_t position);

// The edges that the solver added, those of masked barriers first.
EdgeList scene_added_edges(Arena *arena, const Scene *scene);

static inline uint32_t scene_group_count(const Scene *scene) {
  const RegionResult *result = scene->result;
  return result && result->plan && result->solution.members ? result->plan->groups.count : 0;
}

// The first group of each node, or NONE.
uint32_t *scene_node_groups(Arena *arena, const Scene *scene);

#endif
