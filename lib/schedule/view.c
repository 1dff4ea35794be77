#include "schedule/view.h"

View view_create(Arena *arena, const Region *region, const Machine *machine) {
  View view = {region,
               model_create(arena, machine, region->opcodes, region->cell_count, MODEL_ATTACHING),
               NEW(arena, Timing, region->count), NEW(arena, int32_t *, region->count)};
  for (uint32_t node = 0; node < region->count; node++) {
    const Instruction *producer = &region->instructions[node];
    const Neighbours *successors = &region->dag.successors[node];
    view.timing[node] = model_timing(view.model, producer);
    view.distance[node] = NEW(arena, int32_t, successors->count);
    for (uint32_t i = 0; i < successors->count; i++)
      view.distance[node][i] =
          model_distance(view.model, producer, &region->instructions[successors->edges[i].to]);
  }
  return view;
}

static void run_trip(const View *view, const uint32_t *order) {
  const Region *region = view->region;
  for (uint32_t i = 0; i < region->count; i++)
    model_issue(view->model, &region->instructions[order[i]]);
  for (uint32_t i = 0; i < region->rest_of_trip_count; i++)
    model_issue(view->model, &region->rest_of_trip[i]);
}

void view_warm_up(const View *view, const uint32_t *order) {
  model_reset(view->model);
  if (view->region->in_loop)
    run_trip(view, order);
}

int32_t view_estimate(const View *view, const uint32_t *order) {
  view_warm_up(view, order);
  int32_t start = model_clock(view->model);
  run_trip(view, order);
  return view->region->in_loop ? model_clock(view->model) - start
                               : model_drained_clock(view->model);
}

Timeline view_timeline(Arena *arena, const View *view, const uint32_t *order) {
  const Region *region = view->region;
  uint32_t count = region->count + region->rest_of_trip_count;
  const Instruction **trip = NEW(arena, const Instruction *, count);
  for (uint32_t i = 0; i < count; i++)
    trip[i] = i < region->count ? &region->instructions[order[i]]
                                : &region->rest_of_trip[i - region->count];
  return timeline_run(arena, view->model, trip, count, region->in_loop);
}
