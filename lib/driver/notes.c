#include "driver/notes.h"

#include "analysis/bound.h"
#include "analysis/trip.h"
#include "schedule/search.h"
#include "support/text.h"

// The end of a sentence; empty where the region has no busiest unit.
static const char *describe_distance(Arena *arena, Bound busiest, int32_t clocks) {
  if (!busiest.clocks)
    return "";
  if (!search_is_noticeable(busiest.clocks, clocks))
    return arena_format(arena, "; it is at the limit of its busiest unit, the %s", busiest.limit);
  return arena_format(arena,
                      "; a trip takes %.0f%% longer than the work of its busiest unit, the %s",
                      100.0 * (clocks - busiest.clocks) / busiest.clocks, busiest.limit);
}

static void explain_auto(Arena *arena, RegionResult *result) {
  const Region *region = result->region;
  const char *distance = describe_distance(arena, trip_busiest_unit(arena, result->machine, region),
                                           result->after.clocks);
  if (result->order == result->baseline) {
    APPEND(arena, &result->notes,
           arena_format(arena,
                        "auto keeps %s order of %s: at %d modelled clocks, it found none "
                        "better%s",
                        result->baseline == region->host_order ? "LLVM's" : "the input",
                        region->block, result->before.clocks, distance));
    return;
  }
  Arena *scratch = arena_scratch(arena);
  Bound bound = bound_of_region(
      scratch,
      model_create(scratch, result->machine, region->opcodes, region->cell_count, MODEL_ATTACHING),
      region);
  APPEND(arena, &result->notes,
         arena_format(arena, "auto takes %s from %d to %d modelled clocks; the lower bound is %d%s",
                      region->block, result->before.clocks, result->after.clocks, bound.clocks,
                      distance));
  arena_destroy(scratch);
}

static void explain_slow_hints(Arena *arena, RegionResult *result) {
  int32_t before = result->before.clocks, after = result->after.clocks;
  bool met = false;
  for (uint32_t i = 0; i < result->verdicts.count; i++)
    met |= result->verdicts.items[i].outcome != OUTCOME_NOT_APPLIED;
  if (met && search_is_noticeable(before, after))
    APPEND(arena, &result->notes,
           arena_format(arena, "%s is slower as asked for: %d modelled clocks, against %d in %s",
                        result->region->block, after, before,
                        result->region->host_order ? "LLVM's order without hints"
                                                   : "its input order"));
}

void notes_on_region(Arena *arena, RegionResult *result, bool automatic) {
  if (automatic)
    explain_auto(arena, result);
  explain_slow_hints(arena, result);
}

static const char *describe_cuts(Arena *arena, const Region *region) {
  uint32_t barriers = 0, priorities = 0;
  for (uint32_t i = 0; i < region->rest_of_trip_count; i++) {
    barriers += region->rest_of_trip[i].opcode->operation == OP_SCHED_BARRIER;
    priorities += region->rest_of_trip[i].opcode->operation == OP_SET_PRIORITY;
  }
  if (!barriers && !priorities)
    return "";
  return arena_format(arena, "; no instruction may cross its %s%s%s",
                      barriers ? arena_format(arena, "%u sched_barrier(0)", barriers) : "",
                      barriers && priorities ? " and " : "",
                      priorities ? arena_format(arena, "%u s_setprio", priorities) : "");
}

void notes_on_loop(Arena *arena, RegionResult *result, LoopOutcome outcome) {
  const Region *region = result->region;
  Bound busiest = trip_busiest_unit(arena, result->machine, region);
  const char *loop =
      arena_format(arena, "the %sloop at %s", region->staggered ? "ping-pong " : "", region->block);
  Text text = {.arena = arena};
  if (outcome.changed)
    text_print(&text, "auto takes %s from %d to %d modelled clocks", loop, outcome.before,
               outcome.after);
  else
    text_print(&text, "auto keeps %s order of %s, at %d modelled clocks",
               region->host_order ? "LLVM's" : "the input", loop, outcome.after);
  text_print(&text, "%s", describe_distance(arena, busiest, outcome.after));
  if (search_is_noticeable(busiest.clocks, outcome.after)) {
    text_print(&text, "%s", describe_cuts(arena, region));
    if (outcome.hinted)
      text_print(&text, "; hints order %u of its regions", outcome.hinted);
  }
  APPEND(arena, &result->notes, text_string(&text));
}
