#include "groups/verdict.h"

#include "groups/explain.h"
#include "groups/solvers/barrier.h"
#include "groups/solvers/score.h"
#include "groups/solvers/walk.h"
#include "support/text.h"

typedef struct Judge {
  Arena *results, *scratch;
  const Plan *plan;
  const Solution *solution;
  const uint32_t *order;
  const char *pressure_reason;
  Reach reach; // of the region's own edges; made when first needed
} Judge;

static bool is_strategy(const Plan *plan, const Pipeline *pipeline) {
  return plan->constraints.items[pipeline->constraint].kind == CONSTRAINT_STRATEGY;
}

// A strategy's groups are mostly spare, so nearly any order would fill some choice of them.
static uint32_t count_achieved(Arena *arena, const Plan *plan, const Pipeline *pipeline,
                               const Solution *solution, const uint32_t *order) {
  if (pipeline->has_rules || is_strategy(plan, pipeline))
    return score_members(arena, pipeline, solution->members, order, plan->region->count);
  return score_candidates(arena, pipeline, order, plan->region->count);
}

// A recipe fixes no counts: it asks for the members that the solver gave it.
static uint64_t count_requested(const Plan *plan, const Pipeline *pipeline,
                                const IndexList *members) {
  uint64_t requested = 0;
  for (uint32_t i = 0; i < pipeline->stages.count; i++) {
    const Stage *stage = &pipeline->stages.items[i];
    requested += is_strategy(plan, pipeline) ? members[stage->group].count
                                             : explain_requested(plan, stage, members);
  }
  return requested;
}

static void add_cause(Arena *arena, Verdict *verdict, Cause cause, const char *explanation) {
  if (verdict->explanation) {
    verdict->explanation = arena_format(arena, "%s; also %s", verdict->explanation, explanation);
    return;
  }
  verdict->cause = cause;
  verdict->explanation = arena_format(arena, "%s", explanation);
}

// The other constraint that is likeliest to be in the way, or NULL.
static const Constraint *find_rival(const Judge *judge, const Pipeline *pipeline) {
  const Plan *plan = judge->plan;
  const Constraint *rival = NULL;
  for (uint32_t i = 0; i < plan->groups.count; i++)
    if (plan->groups.items[i].constraint != pipeline->constraint &&
        judge->solution->members[i].count && !rival)
      rival = &plan->constraints.items[plan->groups.items[i].constraint];
  for (uint32_t i = 0; judge->solution->barrier_edges.count && i < plan->constraints.count; i++)
    if (plan->constraints.items[i].kind == CONSTRAINT_BARRIER && !rival)
      rival = &plan->constraints.items[i];
  return rival;
}

// How many slots the solver's edges would have filled, had the scheduler kept them all.
static uint32_t count_promised(const Judge *judge, const Pipeline *pipeline) {
  Arena *arena = judge->scratch;
  Dag dag = dag_extend(arena, &judge->plan->region->dag, judge->solution->barrier_edges);
  dag = dag_extend(arena, &dag, judge->solution->group_edges);
  const uint32_t *order = dag_sort(arena, &dag, order_positions(arena, judge->order, dag.count));
  return count_achieved(arena, judge->plan, pipeline, judge->solution, order);
}

static const Reach *region_reach(Judge *judge) {
  if (!judge->reach.above)
    judge->reach = reach_create(judge->scratch, &judge->plan->region->dag);
  return &judge->reach;
}

static bool blame_scheduler(const Judge *judge, const Pipeline *pipeline, uint32_t achieved,
                            Verdict *verdict) {
  if (count_promised(judge, pipeline) <= achieved)
    return false;
  if (judge->pressure_reason)
    add_cause(judge->results, verdict, CAUSE_PRESSURE, judge->pressure_reason);
  else
    add_cause(judge->results, verdict, CAUSE_SOLVER, "the solver's order was not the one kept");
  return true;
}

static void blame_solver(const Judge *judge, const Pipeline *pipeline, uint32_t possible,
                         Verdict *verdict) {
  const Constraint *rival = find_rival(judge, pipeline);
  const char *explanation =
      rival ? arena_format(judge->scratch, "it conflicts with %s; alone it would fill %u",
                           rival->subject, possible)
            : arena_format(judge->scratch, "another choice of members would fill %u", possible);
  add_cause(judge->results, verdict, rival ? CAUSE_CONFLICT : CAUSE_SOLVER, explanation);
}

// For a pipeline that fills fewer slots than it has candidates for. To tell the region's fault from
// the solver's, it is solved again with no other hint.
static void find_obstacle(Judge *judge, const Pipeline *pipeline, uint32_t achieved,
                          Verdict *verdict) {
  const Reach *reach = region_reach(judge);
  Fit alone = walk_best(judge->scratch, judge->plan, pipeline, reach, judge->order);
  if (alone.filled > achieved)
    blame_solver(judge, pipeline, alone.filled, verdict);
  if (alone.filled == pipeline->fillable)
    return;
  const char *chain =
      explain_dependence(judge->scratch, judge->plan, pipeline, reach, alone.members);
  add_cause(judge->results, verdict, chain ? CAUSE_DEPENDENCE : CAUSE_CANDIDATES,
            chain ? chain : "too few candidates meet the groups' conditions");
}

// For a strategy whose members could not all stand in the order of their groups.
static void find_missed_edge(Judge *judge, const Pipeline *pipeline, Verdict *verdict) {
  const char *chain = explain_dependence(judge->scratch, judge->plan, pipeline, region_reach(judge),
                                         judge->solution->members);
  const Constraint *rival = find_rival(judge, pipeline);
  if (chain)
    add_cause(judge->results, verdict, CAUSE_DEPENDENCE, chain);
  else
    add_cause(judge->results, verdict, CAUSE_CONFLICT,
              arena_format(judge->scratch, "it conflicts with %s",
                           rival ? rival->subject : "its own other pipeline"));
}

static void judge_pipeline(Judge *judge, const Pipeline *pipeline, Verdict *verdict) {
  const Plan *plan = judge->plan;
  const IndexList *members = judge->solution->members;
  uint64_t requested = count_requested(plan, pipeline, members);
  uint32_t achieved = count_achieved(judge->scratch, plan, pipeline, judge->solution, judge->order);
  verdict->requested += requested;
  verdict->achieved += MINIMUM(achieved, requested);
  if (achieved >= requested)
    return;
  if (is_strategy(plan, pipeline)) {
    if (!verdict->explanation && !blame_scheduler(judge, pipeline, achieved, verdict))
      find_missed_edge(judge, pipeline, verdict);
    return;
  }
  if (achieved < pipeline->fillable && !blame_scheduler(judge, pipeline, achieved, verdict))
    find_obstacle(judge, pipeline, achieved, verdict);
  Cause cause = CAUSE_NONE;
  const char *shortage = explain_shortage(judge->scratch, plan, pipeline, members, &cause);
  if (shortage)
    add_cause(judge->results, verdict, cause, shortage);
}

// The barrier is no instruction, so it stands wherever the fewest have crossed it.
static void judge_barrier(const Judge *judge, const Hint *hint, Verdict *verdict) {
  const Region *region = judge->plan->region;
  Arena *scratch = arena_scratch(judge->scratch);
  const Word *held = barrier_held_nodes(scratch, judge->plan, hint->mask);
  verdict->is_barrier = true;
  uint32_t kept = 0;
  FOR_EACH_BIT (node, held, bitset_words(region->count)) {
    verdict->requested++;
    kept += node >= hint->position;
  }
  verdict->achieved = kept;
  uint32_t first_from_below = NONE;
  for (uint32_t i = 0; i < region->count; i++) {
    uint32_t node = judge->order[i];
    if (!bitset_has(held, node))
      continue;
    if (node >= hint->position && first_from_below == NONE)
      first_from_below = node;
    kept = node < hint->position ? kept + 1 : kept - 1;
    verdict->achieved = MAXIMUM(verdict->achieved, kept);
  }
  if (verdict->achieved < verdict->requested)
    add_cause(judge->results, verdict, CAUSE_SOLVER,
              arena_format(scratch, "%s crossed it",
                           explain_instruction(scratch, &region->instructions[first_from_below])));
  arena_destroy(scratch);
}

static void settle_outcome(Verdict *verdict) {
  if (verdict->cause == CAUSE_NONE)
    verdict->outcome = OUTCOME_MET;
  else
    verdict->outcome = verdict->achieved ? OUTCOME_PARTLY_MET : OUTCOME_NOT_APPLIED;
}

VerdictList verdicts_judge(Arena *arena, const Plan *plan, const Solution *solution,
                           const uint32_t *order, const char *pressure_reason) {
  Judge judge = {arena, arena_scratch(arena), plan, solution, order, pressure_reason, {0}};
  VerdictList verdicts = {NEW(arena, Verdict, plan->constraints.count), plan->constraints.count,
                          plan->constraints.count};
  for (uint32_t i = 0; i < plan->constraints.count; i++) {
    const Constraint *constraint = &plan->constraints.items[i];
    verdicts.items[i] = (Verdict){.subject = constraint->subject, .location = constraint->location};
    if (constraint->declined)
      add_cause(arena, &verdicts.items[i], CAUSE_DECLINED, constraint->declined);
    else if (constraint->kind == CONSTRAINT_BARRIER)
      judge_barrier(&judge, constraint->hint, &verdicts.items[i]);
  }
  PipelineList pipelines = pipelines_by_constraint(judge.scratch, plan);
  for (uint32_t i = 0; i < pipelines.count; i++)
    if (!plan->constraints.items[pipelines.items[i].constraint].declined)
      judge_pipeline(&judge, &pipelines.items[i], &verdicts.items[pipelines.items[i].constraint]);
  for (uint32_t i = 0; i < verdicts.count; i++)
    settle_outcome(&verdicts.items[i]);
  arena_destroy(judge.scratch);
  return verdicts;
}

void verdicts_confirm(Arena *arena, VerdictList *verdicts, const Plan *plan,
                      const Solution *solution, const uint32_t *order,
                      const Instruction *const *final, uint32_t final_count) {
  Arena *scratch = arena_scratch(arena);
  const Instruction **before = NEW(scratch, const Instruction *, plan->region->count);
  for (uint32_t i = 0; i < plan->region->count; i++)
    before[i] = &plan->region->instructions[order[i]];
  PipelineList pipelines = pipelines_by_constraint(scratch, plan);
  for (uint32_t i = 0; i < pipelines.count; i++) {
    Pipeline *pipeline = &pipelines.items[i];
    Verdict *verdict = &verdicts->items[pipeline->constraint];
    for (uint32_t k = 0; is_strategy(plan, pipeline) && k < pipeline->stages.count; k++)
      pipeline->stages.items[k].room = solution->members[pipeline->stages.items[k].group].count;
    uint32_t had = score_final(scratch, plan, pipeline, before, plan->region->count);
    uint32_t has = score_final(scratch, plan, pipeline, final, final_count);
    if (has >= had || !verdict->achieved)
      continue;
    verdict->achieved -= MINIMUM(had - has, verdict->achieved);
    add_cause(arena, verdict, CAUSE_PRESSURE,
              arena_format(scratch,
                           "register allocation moved or removed what filled %u of its slots",
                           had - has));
    settle_outcome(verdict);
  }
  arena_destroy(scratch);
}

const char *verdict_describe(Arena *arena, const Verdict *verdict) {
  Text text = {.arena = arena};
  text_print(&text, "%s: %s", verdict->subject, outcome_name(verdict->outcome));
  if (verdict->requested)
    text_print(&text, ", %llu of %llu %s", (unsigned long long)verdict->achieved,
               (unsigned long long)verdict->requested,
               verdict->is_barrier ? "instructions in place" : "slots filled");
  if (verdict->explanation)
    text_print(&text, ": %s", verdict->explanation);
  return text_string(&text);
}

const char *outcome_name(Outcome outcome) {
  static const char *const names[] = {[OUTCOME_MET] = "met",
                                      [OUTCOME_PARTLY_MET] = "partly met",
                                      [OUTCOME_NOT_APPLIED] = "not applied"};
  return names[outcome];
}

const char *cause_name(Cause cause) {
  static const char *const names[] = {[CAUSE_NONE] = "none",
                                      [CAUSE_DEPENDENCE] = "dependence",
                                      [CAUSE_CANDIDATES] = "candidates",
                                      [CAUSE_BOUNDARY] = "boundary",
                                      [CAUSE_CONFLICT] = "conflict",
                                      [CAUSE_DECLINED] = "declined",
                                      [CAUSE_PRESSURE] = "pressure",
                                      [CAUSE_SOLVER] = "solver"};
  return names[cause];
}
