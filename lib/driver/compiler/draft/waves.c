#include "driver/compiler/draft/waves.h"

#include "driver/compiler/draft/gains.h"
#include "machine/gpu.h"
#include "schedule/frugal.h"
#include "schedule/search.h"

static bool can_fit(Arena *arena, const RegionResult *result, Pressure limit) {
  if (!pressure_excess(result->after.pressure, limit))
    return true;
  Arena *scratch = arena_scratch(arena);
  const Region *region = result->region;
  Values values = values_find(scratch, region);
  const uint32_t *lean = frugal_order(scratch, region, &region->dag, &values, result->order);
  bool fits = !pressure_excess(pressure_peak(scratch, &values, lean), limit);
  arena_destroy(scratch);
  return fits;
}

// No order changes what is live between two blocks.
static bool blocks_can_fit(const Draft *draft, Pressure limit) {
  for (uint32_t b = 0; b < draft->function->blocks.count; b++)
    if (pressure_excess(liveness_count(draft->function, draft->surroundings.liveness.live_out[b]),
                        limit))
      return false;
  return true;
}

// Only whole workgroups run, so one more wave may be of no use.
static uint32_t next_occupancy(const Draft *draft) {
  uint32_t most = phase_most_waves(draft->compile->request.machine, draft->function);
  for (uint32_t waves = draft->waves + 1; waves <= most; waves++)
    if (draft_launch(draft, waves).launch.waves > draft->launch.launch.waves)
      return waves;
  return 0;
}

uint32_t waves_worth_trying(Draft *draft) {
  const Compile *compile = draft->compile;
  if (compile->request.choice != CHOICE_AUTO || !compile->subject.kernel ||
      !compile->subject.allocated)
    return 0;
  uint32_t waves = next_occupancy(draft);
  Pressure limit = machine_register_limit(compile->request.machine, waves);
  limit.in[POOL_VECTOR] -= heuristics.least_spare_registers;
  if (!waves || !blocks_can_fit(draft, limit))
    return 0;
  for (uint32_t i = 0; i < draft->proposal->results.count; i++) {
    const RegionResult *result = &draft->proposal->results.items[i];
    if (result->plan->groups.count || !can_fit(draft->arena, result, limit))
      return 0;
  }
  if (!gains_are_left(draft))
    return 0;
  return search_is_noticeable(gains_simd_clocks(draft, draft_launch(draft, waves).launch),
                              gains_simd_clocks(draft, draft->launch.launch))
             ? waves
             : 0;
}

const char *waves_gain(Draft *tight, Draft *roomy) {
  if (pressure_excess(liveness_peak(tight->arena, &tight->surroundings.liveness),
                      tight->occupancy_limit))
    return NULL;
  int64_t before = gains_simd_clocks(roomy, roomy->launch.launch);
  int64_t after = gains_simd_clocks(tight, tight->launch.launch);
  if (!search_is_noticeable(after, before))
    return NULL;
  // Dynamic LDS may keep the further waves out. Even then the compiler's orders must be no quicker.
  if (tight->launch.lds_basis == BASIS_ASSUMED &&
      gains_simd_clocks(tight, roomy->launch.launch) > gains_baseline_simd_clocks(roomy))
    return NULL;
  return arena_format(tight->arena,
                      "auto gives up registers to fit %u waves on a SIMD, not %u: a trip then "
                      "takes it %lld modelled clocks, against %lld",
                      tight->waves, roomy->waves, (long long)after, (long long)before);
}
