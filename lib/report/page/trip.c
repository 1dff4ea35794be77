#include "report/page/trip.h"

#include "registers/pressure.h"

// Registers that the whole trip never names add the same everywhere. The region's own figure at its
// end has them.
int32_t *trip_registers(Arena *arena, const Scene *scene, const Track *track) {
  const Region *region = scene->region;
  uint32_t count = track->timeline.count;
  int32_t *registers = NEW(arena, int32_t, count);
  for (uint32_t i = 0; i < MINIMUM(region->count, count); i++)
    registers[i] = track->pressure[i].in[POOL_VECTOR];
  if (!region->count || count <= region->count)
    return registers;
  Arena *scratch = arena_scratch(arena);
  Instruction *code = NEW(scratch, Instruction, count);
  for (uint32_t i = 0; i < count; i++)
    code[i] = *scene_instruction(scene, i);
  // The trip ends where the region starts, so the same cells are live there.
  Region trip = {.instructions = code,
                 .count = count,
                 .cell_count = region->cell_count,
                 .live_out = values_live_above(scratch, region, region->count)};
  Values values = values_find(scratch, &trip);
  const Pressure *profile = pressure_profile(scratch, &values, order_identity(scratch, count));
  int32_t unnamed = registers[region->count - 1] - profile[region->count - 1].in[POOL_VECTOR];
  for (uint32_t i = region->count; i < count; i++)
    registers[i] = MAXIMUM(profile[i].in[POOL_VECTOR] + unnamed, 0);
  arena_destroy(scratch);
  return registers;
}

EdgeList trip_values(Arena *arena, const Scene *scene) {
  const Region *region = scene->region;
  uint32_t count = scene->tracks[0].timeline.count;
  EdgeList edges = {0};
  if (count <= region->count)
    return edges;
  Arena *scratch = arena_scratch(arena);
  uint32_t *writers = NEW(scratch, uint32_t, region->cell_count); // + 1
  uint32_t *joined_to = NEW(scratch, uint32_t, count);            // likewise
  for (uint32_t step = 0; step < 2 * count; step++) {
    uint32_t node = step % count;
    FOR_EACH_CELL (cell, scene_instruction(scene, node), OPERAND_READ) {
      uint32_t from = writers[cell] - 1;
      if (step < count || from == NONE || from == node || joined_to[from] == node + 1 ||
          MAXIMUM(from, node) < region->count)
        continue;
      joined_to[from] = node + 1;
      APPEND(arena, &edges, (Edge){.from = from, .to = node, .kind = EDGE_DATA});
    }
    FOR_EACH_CELL (cell, scene_instruction(scene, node), OPERAND_WRITE)
      writers[cell] = node + 1;
  }
  arena_destroy(scratch);
  return edges;
}
