#include "driver/compiler/draft/gains.h"

#include "analysis/trip.h"
#include "machine/cu/bound.h"
#include "machine/gpu.h"
#include "schedule/search.h"

// The tasks that are timed together: those on one loop's usual trip, or a single other one.
typedef struct Team {
  Draft *draft;
  IndexList tasks;
  uint32_t loop; // NONE for the other kind
} Team;

static RegionResult *result_of(const Team *team, uint32_t i) {
  return &team->draft->proposal->results.items[team->tasks.items[i]];
}

bool gains_is_optional(const RegionResult *result) {
  return region_is_ordered(result) && !result->plan->constraints.count &&
         result->baseline == result->region->host_order;
}

static Bound find_busiest(Arena *arena, const Machine *machine, const Region *region) {
  Arena *scratch = arena_scratch(arena);
  Path path = trip_path(scratch, region, order_identity(scratch, region->count));
  Bound busiest =
      cu_work(scratch, machine, region->opcodes, &path, trip_launch(machine, region).launch);
  arena_destroy(scratch);
  return busiest;
}

bool gains_are_exhausted(Arena *arena, const Machine *machine, const Region *region,
                         int32_t clocks) {
  int32_t least = region->in_loop ? find_busiest(arena, machine, region).clocks : 0;
  return clocks - least <= least / heuristics.exhausted_share;
}

// How the waves of a SIMD fall into step can turn on a single slot, and the compiler will still
// move a few.
bool gains_are_real(const Machine *machine, const Region *region, int32_t before, int32_t after) {
  bool shared = trip_launch(machine, region).launch.waves > gpu_figures(machine)->simds_per_cu;
  return before - after >= (shared ? before / heuristics.real_gain_share : 0);
}

static bool is_crowded(Arena *arena, const Region *region) {
  Arena *scratch = arena_scratch(arena);
  Values values = values_find(scratch, region);
  bool crowded =
      pressure_excess(pressure_peak(scratch, &values, region->host_order), region->spill_limit);
  arena_destroy(scratch);
  return crowded;
}

static void survey(const Team *team) {
  Draft *draft = team->draft;
  const Machine *machine = draft->compile->request.machine;
  Task *tasks = draft->proposal->tasks.items;
  if (team->loop == NONE)
    return;
  for (uint32_t i = 0; i < team->tasks.count; i++)
    if (is_crowded(draft->arena, tasks[team->tasks.items[i]].region))
      return;
  const Region *first = tasks[team->tasks.items[0]].region;
  int32_t clocks = trip_clocks_on_cu(draft->arena, machine, first, first->host_order);
  bool at_limit = gains_are_exhausted(draft->arena, machine, first, clocks);
  draft->host_clocks[team->loop] = clocks;
  for (uint32_t i = 0; i < team->tasks.count; i++)
    tasks[team->tasks.items[i]].brief.at_limit = at_limit;
}

static int32_t time_team(const Team *team, bool baseline) {
  for (uint32_t i = 0; i < team->tasks.count; i++) {
    const RegionResult *result = result_of(team, i);
    draft_use_order(team->draft, team->tasks.items[i], baseline ? result->baseline : result->order);
  }
  const RegionResult *first = result_of(team, 0);
  return trip_clocks_on_cu(team->draft->arena, first->machine, first->region,
                           baseline ? first->baseline : first->order);
}

static bool saves_spills(const RegionResult *result) {
  Pressure limit = result->region->spill_limit;
  return pressure_excess(result->after.pressure, limit) <
         pressure_excess(result->before.pressure, limit);
}

static bool is_changed(const Team *team) {
  for (uint32_t i = 0; i < team->tasks.count; i++)
    if (result_of(team, i)->order != result_of(team, i)->baseline)
      return true;
  return false;
}

static void decide(const Team *team) {
  bool optional = false, needed = false, as_host = team->loop != NONE;
  for (uint32_t i = 0; i < team->tasks.count; i++) {
    optional |= gains_is_optional(result_of(team, i));
    needed |= saves_spills(result_of(team, i));
    as_host &= result_of(team, i)->baseline == result_of(team, i)->region->host_order;
  }
  if (!optional || needed)
    return;
  const RegionResult *first = result_of(team, 0);
  int32_t before = as_host ? team->draft->host_clocks[team->loop] : 0;
  before = before ? before : time_team(team, true);
  if (gains_are_real(first->machine, first->region, before, time_team(team, false)))
    return;
  for (uint32_t i = 0; i < team->tasks.count; i++) {
    RegionResult *result = result_of(team, i);
    if (gains_is_optional(result))
      region_roll_back(team->draft->arena, result, REGION_UNCHANGED, NULL);
    draft_use_order(team->draft, team->tasks.items[i], result->order);
  }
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

static const char *describe_loop(const Team *team) {
  Arena *arena = team->draft->arena;
  const RegionResult *first = result_of(team, 0);
  const Region *region = first->region;
  Bound busiest = find_busiest(arena, first->machine, region);
  bool at_limit = 100 * (int64_t)(first->after.clocks - busiest.clocks) <=
                  (int64_t)heuristics.noticeable_percent * busiest.clocks;
  const char *loop =
      arena_format(arena, "the %sloop at %s", region->staggered ? "ping-pong " : "", region->block);
  const char *outcome =
      is_changed(team) ? arena_format(arena, "auto takes %s from %d to %d modelled clocks", loop,
                                      first->before.clocks, first->after.clocks)
                       : arena_format(arena, "auto keeps LLVM's order of %s, at %d modelled clocks",
                                      loop, first->after.clocks);
  return arena_format(arena, "%s; %s %d, for the %s%s", outcome,
                      at_limit ? "that is at its limit of" : "its limit is", busiest.clocks,
                      busiest.limit, at_limit ? "" : describe_cuts(arena, region));
}

static void explain(const Team *team) {
  Arena *arena = team->draft->arena;
  int32_t before = time_team(team, true);
  int32_t after = is_changed(team) ? time_team(team, false) : before;
  bool automatic = false, explained = false;
  for (uint32_t i = 0; i < team->tasks.count; i++) {
    RegionResult *result = result_of(team, i);
    result->before.clocks = before;
    result->after.clocks = after;
    automatic |= team->draft->proposal->tasks.items[team->tasks.items[i]].brief.chosen;
    explained |= result->outcome >= REGION_WITHDRAWN;
  }
  RegionResult *first = result_of(team, 0);
  Brief brief = team->draft->proposal->tasks.items[team->tasks.items[0]].brief;
  if (explained)
    return;
  if (automatic && (team->tasks.count > 1 || brief.at_limit))
    APPEND(arena, &first->notes, describe_loop(team));
  else
    region_explain(arena, first, automatic && (team->loop != NONE || !brief.rarity));
}

static void for_each_team(Draft *draft, void (*work)(const Team *team)) {
  const Proposal *proposal = draft->proposal;
  const Function *function = draft->function;
  uint32_t count = function->loops.count + proposal->tasks.count;
  Team *teams = NEW(draft->arena, Team, count);
  for (uint32_t i = 0; i < proposal->tasks.count; i++) {
    Task task = proposal->tasks.items[i];
    Team *team = &teams[task.region->in_loop ? function->blocks.items[task.span->block].loop
                                             : function->loops.count + i];
    team->draft = draft;
    team->loop = task.region->in_loop ? (uint32_t)(team - teams) : NONE;
    APPEND(draft->arena, &team->tasks, i);
  }
  for (const Team *team = teams; team < teams + count; team++)
    if (team->tasks.count)
      work(team);
}

void gains_survey(Draft *draft) {
  draft->host_clocks = NEW(draft->arena, int32_t, draft->function->loops.count);
  for_each_team(draft, survey);
}

void gains_judge(Draft *draft) { for_each_team(draft, decide); }

void gains_explain(Draft *draft) { for_each_team(draft, explain); }
