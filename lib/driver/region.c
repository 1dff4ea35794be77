#include "driver/region.h"

#include "analysis/trip.h"
#include "driver/notes.h"
#include "groups/sunk.h"
#include "schedule/balanced.h"
#include "schedule/moves/polish.h"
#include "verify/order.h"

#include <string.h>

// The classes whose order a pipeline usually states.
#define PIPELINE_CLASSES (CLASS_MFMA | CLASS_VMEM | CLASS_DS | CLASS_TRANS)

// A function's work grows with its size, as the compiler's own does, and no faster.
uint64_t region_work(const Region *region, const Request *request, bool automatic) {
  Allowance allowance = automatic ? heuristics.for_auto : heuristics.for_hints;
  uint64_t trip = MAXIMUM(region->count + region->rest_of_trip_count, allowance.trip);
  return (uint64_t)allowance.work * request->effort * region->count * allowance.trip / trip;
}

static void add_strategy_hint(Plan *plan, RegionResult *result, const Hint *hint, bool last,
                              Diagnostics *diagnostics) {
  const Strategy *strategy = strategy_by_number(hint->mask);
  const char *subject = arena_format(plan->arena, "iglp_opt(%d)", (int32_t)hint->mask);
  if (!strategy) {
    diagnose(diagnostics, SEVERITY_WARNING, hint->location, "%s names no strategy: expected 0 to 3",
             subject);
    plan_decline(plan, CONSTRAINT_STRATEGY, subject, hint->location, "there is no such strategy");
  } else if (!last) {
    plan_decline(plan, CONSTRAINT_STRATEGY, subject, hint->location,
                 "a region takes one strategy, and a later iglp_opt names it");
  } else {
    strategy_apply(plan, strategy, hint);
    result->strategy = strategy->name;
  }
}

static void add_choice(Plan *plan, RegionResult *result, const Request *request, Choice choice,
                       Diagnostics *diagnostics) {
  const HintList *hints = &plan->region->hints;
  bool last = true;
  for (uint32_t i = hints->count; choice == CHOICE_HINTS && i-- > 0;) {
    if (hints->items[i].kind == HINT_STRATEGY) {
      add_strategy_hint(plan, result, &hints->items[i], last, diagnostics);
      last = false;
    }
  }
  if (choice == CHOICE_STRATEGY) {
    strategy_apply(plan, request->strategy, NULL);
    result->strategy = request->strategy->name;
  } else if (choice == CHOICE_PIPELINE) {
    language_apply(plan, request->pipeline);
  } else if (choice == CHOICE_AUTO) {
    result->strategy = "auto";
  }
}

static bool asks_for_order(const Plan *plan) {
  for (uint32_t i = 0; i < plan->constraints.count; i++)
    if (!plan->constraints.items[i].declined)
      return true;
  return false;
}

static Schedule solve(Arena *arena, Search *search, const Plan *plan, const Request *request,
                      uint64_t work) {
  if (request->solver == SOLVER_GREEDY && plan->groups.count)
    return schedule_solution(search, solve_greedy(arena, plan), work);
  if (request->solver == SOLVER_EXACT && plan->groups.count)
    return schedule_solution(
        search, solve_exact(arena, plan, (uint64_t)EXACT_WORK * request->effort), work);
  return schedule_balanced(arena, search, plan, request->force_pipeline, work);
}

static Measure measure(Search *search, const Request *request, const Candidate *candidate) {
  if (request->estimates)
    return (Measure){candidate->clocks[PACE_USUAL], candidate->peak};
  Model *model = model_create(search->arena, request->machine, search->region->opcodes,
                              search->region->cell_count, MODEL_ATTACHING);
  return (Measure){trip_timeline(search->arena, model, search->region, candidate->order).clocks,
                   candidate->peak};
}

static bool accepted(Arena *arena, const Region *region, const uint32_t *order,
                     Diagnostics *diagnostics) {
  const char *objection = verify_order(arena, region, order);
  if (objection)
    diagnose(diagnostics, SEVERITY_WARNING, region->instructions[0].location,
             "%s keeps its input order, since the checker refused the new one: %s", region->block,
             objection);
  return !objection;
}

// With nothing asked for, a new order must earn its place.
static bool improves(const Search *search, const Request *request, const RegionResult *result,
                     const Candidate *baseline, const Candidate *best) {
  Pressure limit = result->region->spill_limit;
  int32_t spilled_before = search->limited ? pressure_excess(baseline->peak, limit) : 0;
  int32_t spilled_after = search->limited ? pressure_excess(best->peak, limit) : 0;
  if (spilled_after != spilled_before)
    return spilled_after < spilled_before;
  if (!request->estimates && result->after.clocks != result->before.clocks)
    return result->after.clocks < result->before.clocks;
  return candidate_clocks(best) < candidate_clocks(baseline);
}

RegionResult region_schedule(Arena *arena, const Region *region, const Request *request,
                             bool chosen, Diagnostics *diagnostics) {
  return region_schedule_briefed(arena, region, request, (Brief){.chosen = chosen}, diagnostics);
}

RegionResult region_schedule_briefed(Arena *arena, const Region *region, const Request *request,
                                     Brief brief, Diagnostics *diagnostics) {
  Arena *scratch = arena_scratch(arena);
  const uint32_t *input = order_identity(arena, region->count);
  bool host_is_safe = region->host_order && dag_allows(scratch, &region->dag, region->host_order);
  RegionResult result = {.region = region,
                         .machine = request->machine,
                         .solver = request->solver,
                         .at_limit = brief.at_limit,
                         .baseline = host_is_safe ? region->host_order : input};
  Choice choice = brief.chosen ? request->choice : CHOICE_HINTS;
  Plan *plan = plan_create(arena, region, request->solver == SOLVER_GREEDY);
  plan->machine = request->machine;
  plan_add_barriers(plan);
  if (!plan->as_llvm)
    sunk_admit(plan);
  add_choice(plan, &result, request, choice, diagnostics);
  result.plan = plan;

  Search *search = search_create(scratch, region, request->machine);
  bool automatic = choice == CHOICE_AUTO;
  bool asked = asks_for_order(plan);
  Candidate baseline = search_judge(search, result.baseline);
  Schedule schedule = {.best = baseline};
  search->earlier = brief.earlier;
  uint64_t work = region_work(region, request, automatic) >> (asked ? 0 : brief.rarity);
  work /= brief.earlier ? heuristics.retry_share : 1;
  if (asked || (automatic && !brief.at_limit))
    schedule = solve(arena, search, plan, request, work);
  if (automatic && !plan->groups.count && !brief.rarity)
    schedule.best = search_pick(search, schedule.best);
  if (!schedule.solution.members)
    schedule.solution.members = NEW(arena, IndexList, plan->groups.count);
  result.solution = schedule.solution;
  result.before = measure(search, request, &baseline);
  result.after = schedule.best.order == result.baseline ? result.before
                                                        : measure(search, request, &schedule.best);
  result.order = COPY(arena, uint32_t, schedule.best.order, region->count);
  if (!asked && !improves(search, request, &result, &baseline, &schedule.best)) {
    result.outcome = region->host_order && !host_is_safe ? REGION_INPUT_HELD : REGION_UNCHANGED;
    result.order = result.baseline;
    result.after = result.before;
  }
  if (!accepted(scratch, region, result.order, diagnostics)) {
    Candidate held = search_judge(search, input);
    result.order = input;
    result.outcome = REGION_INPUT_HELD;
    result.after = measure(search, request, &held);
  }
  result.verdicts = verdicts_judge(arena, plan, &result.solution, result.order, schedule.bent);
  result.notes = sunk_describe(arena, plan, result.solution.members);
  if (automatic && result.order != result.baseline)
    result.pipeline = language_from_order(arena, region, result.order, PIPELINE_CLASSES);
  if (!request->estimates)
    notes_on_region(arena, &result, automatic);
  arena_destroy(scratch);
  return result;
}

const uint32_t *region_refine(Arena *arena, const Region *region, const Request *request,
                              uint32_t rarity, Diagnostics *diagnostics) {
  Arena *scratch = arena_scratch(arena);
  const uint32_t *input = order_identity(arena, region->count);
  Search *search = search_create(scratch, region, request->machine);
  uint64_t work =
      region_work(region, request, request->choice == CHOICE_AUTO) / heuristics.refining_share >>
      rarity;
  Candidate start = search_judge(search, input);
  if (region->host_order && dag_allows(scratch, &region->dag, region->host_order)) {
    Candidate other = search_judge(search, region->host_order);
    start = candidate_beats(&other, &start) ? other : start;
  }
  Candidate best = search_and_polish(search, &region->dag, start, work);
  const uint32_t *order = COPY(arena, uint32_t, best.order, region->count);
  bool safe = accepted(scratch, region, order, diagnostics);
  arena_destroy(scratch);
  return safe ? order : input;
}

void region_roll_back(Arena *arena, RegionResult *result, RegionOutcome outcome,
                      const char *reason) {
  result->outcome = outcome;
  result->order = result->baseline;
  result->after = result->before;
  result->pipeline = NULL;
  result->notes.count = 0;
  if (outcome == REGION_WITHDRAWN || outcome == REGION_UNCHANGED) {
    result->verdicts = verdicts_judge(arena, result->plan, &result->solution, result->order, NULL);
    return;
  }
  for (uint32_t i = 0; i < result->verdicts.count; i++) {
    Verdict *verdict = &result->verdicts.items[i];
    verdict->outcome = OUTCOME_NOT_APPLIED;
    verdict->cause = outcome == REGION_HARMFUL ? CAUSE_PRESSURE : CAUSE_DECLINED;
    verdict->achieved = 0;
    verdict->explanation = reason;
  }
}
