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
