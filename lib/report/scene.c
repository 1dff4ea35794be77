#include "report/scene.h"

#include "dag/derive.h"
#include "dag/effects.h"
#include "report/report.h"
#include "schedule/pressure.h"
#include "schedule/view.h"
#include "support/limits.h"

static uint32_t trip_count(const Region *region) {
  return region->count + region->rest_of_trip_count;
}

uint32_t scene_node(const Scene *scene, const Track *track, uint32_t position) {
  return position < scene->region->count ? track->order[position] : position;
}

Scene scene_from_result(Arena *arena, const RegionResult *result) {
  const Region *region = result->region;
  Scene scene = {.region = region,
                 .result = result,
                 .tracks = {{.title = "Before", .order = result->baseline},
                            {.title = "After", .order = result->order}},
                 .track_count = 2};
  Arena *scratch = arena_scratch(arena);
  View view = view_create(scratch, region, result->machine);
  Values values = values_find(scratch, region);
  for (Track *track = scene.tracks; track < scene.tracks + scene.track_count; track++) {
    track->timeline = view_timeline(arena, &view, track->order);
    track->pressure = pressure_profile(arena, &values, track->order);
  }
  arena_destroy(scratch);
  return scene;
}

const char *scene_heading(Arena *arena, const Scene *scene) {
  const Region *region = scene->region;
  Text text = {.arena = arena};
  text_print(&text, "%s%s%s, %u", region->in_loop ? "loop" : "block", region->block ? " " : "",
             region->block ? region->block : "", region->count);
  if (region->rest_of_trip_count)
    text_print(&text, " of %u", trip_count(region));
  text_print(&text, " instruction%s", plural(trip_count(region)));
  return text_string(&text);
}

EdgeList scene_added_edges(Arena *arena, const Scene *scene) {
  EdgeList edges = {0};
  if (!scene->result)
    return edges;
  const Solution *solution = &scene->result->solution;
  for (uint32_t i = 0; i < solution->barrier_edges.count; i++)
    APPEND(arena, &edges, solution->barrier_edges.items[i]);
  for (uint32_t i = 0; i < solution->group_edges.count; i++)
    APPEND(arena, &edges, solution->group_edges.items[i]);
  return edges;
}

uint32_t scene_group_count(const Scene *scene) {
  const RegionResult *result = scene->result;
  return result && result->plan && result->solution.members ? result->plan->groups.count : 0;
}

uint32_t *scene_node_groups(Arena *arena, const Scene *scene) {
  uint32_t *groups = NEW(arena, uint32_t, scene->region->count);
  memset(groups, 0xFF, scene->region->count * sizeof *groups);
  for (uint32_t group = scene_group_count(scene); group--;) {
    IndexList members = scene->result->solution.members[group];
    for (uint32_t i = 0; i < members.count; i++)
      groups[members.items[i]] = group;
  }
  return groups;
}
