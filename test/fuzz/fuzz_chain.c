// From a random region through strategies, solvers and the scheduler to the checker. The input is a
// list of choices, one a byte: the request, the region, its surroundings, and then its hints.
#include "fuzz.h"

#include "registers/pressure.h"
#include "test/unit/support/random_region.h"
#include "verify/order.h"

// The exact solver may spend its whole budget on anything larger.
enum { MOST_INSTRUCTIONS = 64, MOST_EXACT_INSTRUCTIONS = 10, MOST_HINTS = 12 };

typedef struct Choices {
  const char *next, *end;
} Choices;

static uint32_t choose(Choices *choices, uint32_t bound) {
  return choices->next < choices->end ? (uint8_t)*choices->next++ % bound : 0;
}

static Request choose_request(Choices *choices) {
  static const char *const cpus[] = {"gfx942", "gfx90a", "gfx950", "gfx908"};
  Request request = {.effort = 1};
  request.machine = machine_find(cpus[choose(choices, COUNT_OF(cpus))]);
  request.choice = choose(choices, CHOICE_STRATEGY + 1);
  request.strategy = strategy_by_number(choose(choices, 4));
  request.solver = choose(choices, SOLVER_EXACT + 1);
  request.force_pipeline = choose(choices, 2);
  return request;
}

static Pressure add_registers(Pressure pressure, uint32_t count) {
  for (Pool pool = 0; pool < POOL_COUNT; pool++)
    pressure.in[pool] = MAXIMUM(1, pressure.in[pool] + (int32_t)count);
  return pressure;
}

// From 8 registers below the input order's peak upwards, so that the limits matter.
static void choose_limits(Arena *arena, Choices *choices, Region *region) {
  Values values = values_find(arena, region);
  Pressure peak = pressure_peak(arena, &values, order_identity(arena, region->count));
  region->occupancy_limit = add_registers(peak, choose(choices, 16) - 8);
  region->spill_limit = add_registers(region->occupancy_limit, choose(choices, 16));
}

static Region *choose_region(Arena *arena, Choices *choices, uint32_t most) {
  Random random = {0};
  for (int i = 0; i < 4; i++)
    random.state = random.state << 8 | choose(choices, 256);
  RegionShape shape = {.count = choose(choices, most + 1)};
  shape.count >>= choose(choices, 4); // small regions are quick, and reach as many corners
  shape.allocated = choose(choices, 2);
  shape.effects = choose(choices, 2);
  Region *region = random_region(arena, &random, shape);
  region->in_loop = choose(choices, 2);
  if (choose(choices, 2) && !shape.allocated)
    choose_limits(arena, choices, region);
  // A host's order may break dependences that the host does not know.
  Dag no_edges = dag_build(arena, shape.count, (EdgeList){0});
  uint32_t host = choose(choices, 3);
  if (host)
    region->host_order = random_order(arena, &random, host == 1 ? &region->dag : &no_edges);
  return region;
}

static void choose_hints(Arena *arena, Choices *choices, Region *region) {
  static const int32_t sizes[] = {1, 2, 3, 4, 8, 0, -1, INT32_MAX};
  static const int32_t sync_ids[] = {0, 0, 1, INT32_MIN, INT32_MAX};
  uint32_t position = 0;
  while (choices->next < choices->end && region->hints.count < MOST_HINTS) {
    position += choose(choices, region->count - position + 1);
    Hint hint = {.kind = choose(choices, HINT_STRATEGY + 1), .position = position};
    hint.mask = hint.kind == HINT_STRATEGY ? choose(choices, 5) : 1U << choose(choices, 12);
    if (hint.kind != HINT_STRATEGY)
      hint.mask |= 1U << choose(choices, 32) >> 16;
    hint.size = sizes[choose(choices, COUNT_OF(sizes))];
    hint.sync_id = sync_ids[choose(choices, COUNT_OF(sync_ids))];
    APPEND(arena, &region->hints, hint);
  }
}

void fuzz_one(Arena *arena, const char *bytes, size_t size) {
  Choices choices = {bytes, bytes + size};
  Request request = choose_request(&choices);
  Region *region =
      choose_region(arena, &choices,
                    request.solver == SOLVER_EXACT ? MOST_EXACT_INSTRUCTIONS : MOST_INSTRUCTIONS);
  region->cpu = request.machine->cpu;
  choose_hints(arena, &choices, region);

  RegionResult result = fuzz_schedule(arena, region, &request, true);
  Dag barred = dag_extend(arena, &region->dag, result.solution.barrier_edges);
  REQUIRE(dag_allows(arena, &barred, result.order));
  if (request.choice == CHOICE_AUTO && !region->hints.count && !region->spill_limit.in[POOL_VECTOR])
    REQUIRE(result.after.clocks <= result.before.clocks);

  Diagnostics diagnostics = {.arena = arena};
  REQUIRE(!verify_order(arena, region, region_refine(arena, region, &request, 0, &diagnostics)));
  REQUIRE(!diagnostics.list.count);
}
