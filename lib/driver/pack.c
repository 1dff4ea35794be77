#include "driver/pack.h"

// The clocks for which the stages hold `units`, however they choose, shared evenly among those.
static int32_t bound_of_units(const Itineraries *itineraries, const Route *routes,
                              const uint32_t *uses, uint32_t opcode_count, UnitSet units) {
  int32_t held = 0;
  for (uint32_t opcode = 0; opcode < opcode_count; opcode++)
    for (uint32_t i = 0; i < routes[opcode].stages.count; i++) {
      UnitStage stage = routes[opcode].stages.items[i];
      int fewest = MOST_UNITS;
      for (UnitSet left = stage.units; left; left &= left - 1)
        fewest = MINIMUM(
            fewest,
            __builtin_popcountll(itineraries->units.items[__builtin_ctzll(left)].takes & units));
      held += fewest * (int32_t)(stage.clocks * uses[opcode]);
    }
  return (held + __builtin_popcountll(units) - 1) / __builtin_popcountll(units);
}

static int32_t find_bound(Arena *arena, const Itineraries *itineraries, const Route *routes,
                          const Region *region) {
  uint32_t opcode_count = region->opcodes->list.count, parts = 0;
  uint32_t *uses = NEW(arena, uint32_t, opcode_count);
  for (uint32_t node = 0; node < region->count; node++) {
    uint32_t opcode = region->instructions[node].opcode->index;
    uses[opcode]++;
    parts += MINIMUM(routes[opcode].width, itineraries->issue_width);
  }
  int32_t bound = (int32_t)((parts + itineraries->issue_width - 1) / itineraries->issue_width);
  LIST(UnitSet) tried = {0};
  for (uint32_t opcode = 0; opcode < opcode_count; opcode++)
    for (uint32_t i = 0; i < routes[opcode].stages.count; i++) {
      UnitSet units = 0;
      for (UnitSet left = routes[opcode].stages.items[i].units; left; left &= left - 1)
        units |= itineraries->units.items[__builtin_ctzll(left)].takes;
      uint32_t seen = 0;
      while (seen < tried.count && tried.items[seen] != units)
        seen++;
      if (seen < tried.count || tried.count == 4 * MOST_UNITS)
        continue;
      APPEND(arena, &tried, units);
      bound = MAXIMUM(bound, bound_of_units(itineraries, routes, uses, opcode_count, units));
    }
  return bound;
}

static bool check_classes(const Region *region, const Route *routes, const char *cpu,
                          Diagnostics *diagnostics) {
  for (uint32_t node = 0; node < region->count; node++) {
    const Opcode *opcode = region->instructions[node].opcode;
    for (uint32_t part = 0; part < routes[opcode->index].class_count; part++)
      if (!routes[opcode->index].classes[part])
        return diagnose(diagnostics, SEVERITY_ERROR, region->instructions[node].location,
                        "expected an opcode that a class of %s lists, found '%s'", cpu,
                        (opcode->parts.count ? opcode->parts.items[part] : opcode)->name);
  }
  return true;
}

// Saving a clock is not worth more code than the host has.
static uint32_t most_packets(const PackedRegion *packed) {
  return packed->from_host ? packed->before.packets.count : NONE;
}

static void reorder_region(Arena *arena, PackedRegion *packed, Request request,
                           Diagnostics *diagnostics) {
  const Region *region = packed->region;
  // There is no host whose order could stand, so asking for nothing asks for the best.
  if (request.choice == CHOICE_HINTS && !region->hints.count)
    request.choice = CHOICE_AUTO;
  RegionResult result = driver_schedule_region(arena, region, &request, true, diagnostics);
  packed->verdicts = result.verdicts;
  if (result.left_alone)
    return;
  uint32_t most = most_packets(packed);
  Packing packing = packing_find(arena, request.machine, region, result.order, NULL, most);
  if (result.verdicts.count ||
      packing_score(packing.packets.count, packing.clocks, most) <
          packing_score(packed->after.packets.count, packed->after.clocks, most))
    packed->after = packing;
}

bool driver_pack_region(Arena *arena, PackJob job, const Request *request, bool reorder,
                        PackedRegion *packed, Diagnostics *diagnostics) {
  const Region *region = job.region;
  const Machine *machine = request->machine;
  const uint32_t *input = order_identity(arena, region->count);
  const Route *routes = routes_create(arena, machine->itineraries, region->opcodes);
  if (!check_classes(region, routes, machine->cpu, diagnostics))
    return false;
  *packed = (PackedRegion){.region = region,
                           .machine = machine,
                           .strict = request->strict,
                           .from_host = job.host_starts != NULL,
                           .bound = find_bound(arena, machine->itineraries, routes, region)};
  if (job.host_starts)
    packed->before = packing_as_given(arena, machine, region, input, job.host_starts);
  packed->after =
      packing_find(arena, machine, region, input, job.host_starts, most_packets(packed));
  if (!job.host_starts)
    packed->before = packed->after;
  if (reorder)
    reorder_region(arena, packed, *request, diagnostics);
  return true;
}
