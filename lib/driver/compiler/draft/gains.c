#include "driver/compiler/draft/gains.h"

#include "analysis/trip.h"
#include "driver/notes.h"
#include "machine/gpu.h"
#include "schedule/search.h"

#include <string.h>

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

bool gains_are_exhausted(Arena *arena, const Machine *machine, const Region *region,
                         int32_t clocks) {
  int32_t least = trip_busiest_unit(arena, machine, region).clocks;
  return clocks - least <= least / heuristics.exhausted_share;
}

static bool is_shared(const Machine *machine, const Region *region) {
  return trip_launch(machine, region).launch.waves > gpu_figures(machine)->simds_per_cu;
}

// How the waves of a SIMD fall into step can turn on a single slot, and the compiler will still
// move a few.
bool gains_are_real(const Machine *machine, const Region *region, int32_t before, int32_t after) {
  return before - after >= (is_shared(machine, region) ? before / heuristics.real_gain_share : 0);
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
  Timed timed = {team->tasks.items[0], first->waves,
                 NEW(draft->arena, const uint32_t *, team->tasks.count), clocks};
  for (uint32_t i = 0; i < team->tasks.count; i++) {
    tasks[team->tasks.items[i]].brief.at_limit = at_limit;
    timed.orders[i] = tasks[team->tasks.items[i]].region->host_order;
  }
  APPEND(draft->arena, &draft->timed, timed);
}

static int32_t run_on_cu(const Team *team, const Timed *timed) {
  const Draft *draft = team->draft;
  for (uint32_t i = 0; i < team->tasks.count; i++)
    draft_use_order(draft, team->tasks.items[i], timed->orders[i]);
  Region launched = *result_of(team, 0)->region;
  launched.waves = timed->waves;
  int32_t clocks =
      trip_clocks_on_cu(draft->arena, draft->compile->request.machine, &launched, timed->orders[0]);
  for (uint32_t i = 0; i < team->tasks.count; i++)
    draft_use_order(draft, team->tasks.items[i], result_of(team, i)->order);
  return clocks;
}

// With so many waves on the CU. It is the dearest step of a small function, so each is done once.
static int32_t time_launched(const Team *team, bool baseline, uint32_t waves) {
  Draft *draft = team->draft;
  Timed timed = {team->tasks.items[0], waves,
                 NEW(draft->arena, const uint32_t *, team->tasks.count), 0};
  for (uint32_t i = 0; i < team->tasks.count; i++) {
    const RegionResult *result = result_of(team, i);
    timed.orders[i] = baseline ? result->baseline : result->order;
  }
  for (const Timed *known = draft->timed.items; known < draft->timed.items + draft->timed.count;
       known++)
    if (known->first_task == timed.first_task && known->waves == waves &&
        memcmp(known->orders, timed.orders, team->tasks.count * sizeof *timed.orders) == 0)
      return known->clocks;
  timed.clocks = run_on_cu(team, &timed);
  APPEND(draft->arena, &draft->timed, timed);
  return timed.clocks;
}

static int32_t time_team(const Team *team, bool baseline) {
  return time_launched(team, baseline, team->draft->launch.launch.waves);
}

int32_t gains_trip_clocks(Draft *draft, uint32_t task) {
  return time_team(&(Team){.draft = draft, .tasks = {&task, 1, 1}}, false);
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
  bool optional = false, needed = false;
  for (uint32_t i = 0; i < team->tasks.count; i++) {
    optional |= gains_is_optional(result_of(team, i));
    needed |= saves_spills(result_of(team, i));
  }
  if (!optional || needed)
    return;
  const RegionResult *first = result_of(team, 0);
  int32_t before = time_team(team, true), after = time_team(team, false);
  bool real = gains_are_real(first->machine, first->region, before, after);
  bool narrow = team->loop != NONE && is_shared(first->machine, first->region) &&
                before - after < before / heuristics.narrow_gain_share;
  for (uint32_t i = 0; i < team->tasks.count; i++) {
    RegionResult *result = result_of(team, i);
    result->is_loose = real && narrow && gains_is_optional(result);
    if (!real && gains_is_optional(result))
      region_roll_back(team->draft->arena, result, REGION_UNCHANGED, NULL);
    draft_use_order(team->draft, team->tasks.items[i], result->order);
  }
}

static void explain(const Team *team) {
  Arena *arena = team->draft->arena;
  int32_t before = time_team(team, true);
  int32_t after = is_changed(team) ? time_team(team, false) : before;
  bool automatic = false, explained = false;
  uint32_t hinted = 0;
  for (uint32_t i = 0; i < team->tasks.count; i++) {
    RegionResult *result = result_of(team, i);
    result->before.clocks = before;
    result->after.clocks = after;
    automatic |= team->draft->proposal->tasks.items[team->tasks.items[i]].brief.chosen;
    hinted += result->plan->constraints.count != 0;
    explained |= result->outcome >= REGION_WITHDRAWN;
  }
  RegionResult *first = result_of(team, 0);
  Brief brief = team->draft->proposal->tasks.items[team->tasks.items[0]].brief;
  if (explained)
    return;
  if (automatic && (team->tasks.count > 1 || brief.at_limit))
    notes_on_loop(arena, first, (LoopOutcome){before, after, is_changed(team), hinted});
  else
    notes_on_region(arena, first, automatic && (team->loop != NONE || !brief.rarity));
}

typedef LIST(Team) TeamList;

static TeamList find_teams(Draft *draft) {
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
  TeamList found = {0};
  for (const Team *team = teams; team < teams + count; team++)
    if (team->tasks.count)
      APPEND(draft->arena, &found, *team);
  return found;
}

static void for_each_team(Draft *draft, void (*work)(const Team *team)) {
  TeamList teams = find_teams(draft);
  for (uint32_t i = 0; i < teams.count; i++)
    work(&teams.items[i]);
}

static bool is_innermost(const Team *team) {
  return team->loop != NONE && team->draft->function->loops.items[team->loop].innermost;
}

bool gains_are_left(Draft *draft) {
  TeamList teams = find_teams(draft);
  for (const Team *team = teams.items; team < teams.items + teams.count; team++) {
    const RegionResult *first = result_of(team, 0);
    if (is_innermost(team) && !first->at_limit &&
        search_is_noticeable(trip_busiest_unit(draft->arena, first->machine, first->region).clocks,
                             time_team(team, false)))
      return true;
  }
  return false;
}

static int64_t time_simd(Draft *draft, bool baseline, Launch launch) {
  const Machine *machine = draft->compile->request.machine;
  uint32_t simds = gpu_figures(machine)->simds_per_cu;
  TeamList teams = find_teams(draft);
  int64_t clocks = 0;
  for (const Team *team = teams.items; team < teams.items + teams.count; team++)
    if (is_innermost(team))
      clocks += time_launched(team, baseline, launch.waves);
  return clocks * simds / MAXIMUM(launch.waves, simds);
}

int64_t gains_simd_clocks(Draft *draft, Launch launch) { return time_simd(draft, false, launch); }

int64_t gains_baseline_simd_clocks(Draft *draft) {
  return time_simd(draft, true, draft->launch.launch);
}

void gains_survey(Draft *draft) { for_each_team(draft, survey); }

void gains_judge(Draft *draft) { for_each_team(draft, decide); }

void gains_explain(Draft *draft) { for_each_team(draft, explain); }
