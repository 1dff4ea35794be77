#include "analysis/trip.h"

#include "machine/cu/bound.h"

// As if all the loop's regions had this one's size, their trips add up to at most so many
// instructions.
enum { MOST_WORK = 1 << 14 };

static bool is_affordable(uint32_t region_count, uint32_t trip_count) {
  return 4 * (uint64_t)region_count >= trip_count ||
         (uint64_t)trip_count * trip_count <= (uint64_t)MOST_WORK * region_count;
}

bool trip_runs_on_cu(const Machine *machine, const Region *region) {
  return machine->kind->has_waves &&
         is_affordable(region->count, region->count + region->rest_of_trip_count);
}

Occupancy trip_launch(const Machine *machine, const Region *region) {
  Function declared = {.workgroup_size = region->workgroup_waves * machine->wave_size};
  Occupancy occupancy = launch_find(machine, &declared, (Pressure){0});
  if (region->waves && occupancy.waves_basis != BASIS_GIVEN) {
    occupancy.launch.waves = region->waves;
    occupancy.launch.workgroup_waves = MINIMUM(occupancy.launch.workgroup_waves, region->waves);
    occupancy.waves_basis = BASIS_DECLARED;
    occupancy.limit = NULL;
  }
  return occupancy;
}

Path trip_path(Arena *arena, const Region *region, const uint32_t *order) {
  uint32_t count = region->count + (region->in_loop ? region->rest_of_trip_count : 0), last = NONE;
  const Instruction **instructions = NEW(arena, const Instruction *, count);
  bool *taken = NEW(arena, bool, count), any = false;
  for (uint32_t i = 0; i < count; i++) {
    instructions[i] = i < region->count ? &region->instructions[order[i]]
                                        : &region->rest_of_trip[i - region->count];
    last = opcode_has(instructions[i]->opcode, TRAIT_BRANCH) ? i : last;
    any |= taken[i] = last == i && opcode_has(instructions[i]->opcode, TRAIT_NO_FALL_THROUGH);
  }
  if (region->in_loop && !any && last != NONE)
    taken[last] = true;
  return (Path){instructions, taken, count, region->in_loop, region->staggered};
}

Timeline trip_timeline(Arena *arena, Model *estimate, const Region *region, const uint32_t *order) {
  const Machine *machine = model_machine(estimate);
  Path path = trip_path(arena, region, order);
  if (!trip_runs_on_cu(machine, region))
    return timeline_run(arena, estimate, path.instructions, path.count, path.loop);
  return cu_run(arena, machine, region->opcodes, region->cell_count, MODEL_ATTACHING, &path,
                trip_launch(machine, region).launch);
}

Bound trip_busiest_unit(Arena *arena, const Machine *machine, const Region *region) {
  if (!machine->kind->has_waves || !region->in_loop)
    return (Bound){0};
  Arena *scratch = arena_scratch(arena);
  Path path = trip_path(scratch, region, order_identity(scratch, region->count));
  Bound busiest =
      cu_work(scratch, machine, region->opcodes, &path, trip_launch(machine, region).launch);
  arena_destroy(scratch);
  return busiest;
}

int32_t trip_clocks_on_cu(Arena *arena, const Machine *machine, const Region *region,
                          const uint32_t *order) {
  Arena *scratch = arena_scratch(arena);
  Path path = trip_path(scratch, region, order);
  // Each wave keeps a record for each cell, and a large function has far more than one trip names.
  Instruction *code = NEW(scratch, Instruction, path.count);
  const Instruction **copies = NEW(scratch, const Instruction *, path.count);
  for (uint32_t i = 0; i < path.count; i++) {
    code[i] = *path.instructions[i];
    copies[i] = &code[i];
  }
  path.instructions = copies;
  uint32_t cell_count = cells_renumber(scratch, code, path.count, region->cell_count);
  int32_t clocks = cu_run(scratch, machine, region->opcodes, cell_count, MODEL_ATTACHING, &path,
                          trip_launch(machine, region).launch)
                       .clocks;
  arena_destroy(scratch);
  return clocks;
}
