#include "groups/sunk.h"
#include "groups/verdict.h"
#include "strategies/registry.h"
#include "test/unit/support/harness.h"
#include "test/unit/support/sketch.h"

#include <string.h>

static void assert_verdict(Arena *arena, const Verdict *verdict, Cause cause, const char *text) {
  assert_string_equal(verdict_describe(arena, verdict), text);
  assert_string_equal(cause_name(verdict->cause), cause_name(cause));
}

static VerdictList judged(Arena *arena, const Plan *plan) {
  Solution solution = solve_fitting(arena, plan, order_identity(arena, plan->region->count));
  return verdicts_judge(arena, plan, &solution, sketch_order(arena, plan, &solution, NULL), NULL);
}

static Sketch reads_then_mfmas(Arena *arena) {
  Sketch sketch = sketch_pairs(arena, 2);
  sketch_group(&sketch, CLASS_DS_READ, 2, 0);
  sketch_group(&sketch, CLASS_MFMA, 2, 0);
  return sketch;
}

static void a_dependence_is_named_link_by_link(void **state) {
  Sketch sketch = {.arena = *state};
  sketch_letters(&sketch, "WBRM");
  sketch_edge(&sketch, 0, 1, EDGE_ORDER);
  sketch_edge(&sketch, 1, 2, EDGE_ORDER);
  sketch_edge(&sketch, 2, 3, EDGE_DATA);
  sketch_group(&sketch, CLASS_MFMA, 1, 3);
  sketch_group(&sketch, CLASS_DS_WRITE, 1, 3);
  assert_verdict(*state, judged(*state, sketch_plan(&sketch, false)).items, CAUSE_DEPENDENCE,
                 "sched_group_barrier sync id 3: partly met, 1 of 2 slots filled: group 0 "
                 "(mfma) is to come before group 1 (ds_write), but 'v_mfma_f32_16x16x16_f16' (line "
                 "4) uses the result of 'ds_read_b128' (line 3), which must stay below 's_barrier' "
                 "(line 2), which must stay below 'ds_write_b128' (line 1)");
}

static void missing_candidates_are_counted(void **state) {
  Sketch sketch = sketch_pairs(*state, 1);
  sketch_group(&sketch, CLASS_DS_READ, 3, 0);
  sketch_group(&sketch, CLASS_TRANS, 1, 1);
  sketch_letters(&sketch, "T");
  VerdictList verdicts = judged(*state, sketch_plan(&sketch, false));
  assert_verdict(*state, &verdicts.items[0], CAUSE_CANDIDATES,
                 "sched_group_barrier sync id 0: partly met, 1 of 3 slots filled: too few "
                 "candidates for ds_read: 3 requested, 1 found");
  assert_verdict(*state, &verdicts.items[1], CAUSE_CANDIDATES,
                 "sched_group_barrier sync id 1: not applied, 0 of 1 slots filled: no "
                 "candidates for trans above the hints: 1 requested, 0 found (1 more below them)");
}

static void an_empty_region_names_its_boundary(void **state) {
  Sketch above = {.arena = *state};
  sketch_add(&above, "s_setprio");
  Sketch sketch = {.arena = *state};
  sketch_group(&sketch, CLASS_MFMA, 2, 0);
  sketch_barrier(&sketch, CLASS_VALU);
  Region *region = sketch_region(&sketch);
  region->boundary_above = above.instructions.items;
  Plan *plan = plan_create(*state, region, false);
  plan_add_barriers(plan);
  strategy_apply(plan, strategy_by_number(1), NULL);
  VerdictList verdicts = judged(*state, plan);
  assert_verdict(
      *state, &verdicts.items[0], CAUSE_BOUNDARY,
      "sched_group_barrier sync id 0: not applied, 0 of 2 slots filled: "
      "'s_setprio' (line 1) ends a region, and cuts off mfma: 2 requested, 0 on this side");
  assert_verdict(*state, &verdicts.items[1], CAUSE_NONE, "sched_barrier(0x2): met");
  assert_verdict(*state, &verdicts.items[2], CAUSE_DECLINED,
                 "strategy single-wave: not applied: the region has no matrix instruction");
}

// Two of the three MFMAs stand below an s_setprio, and the loop has no transcendental at all.
static void a_boundary_is_blamed_for_what_lies_beyond_it(void **state) {
  Sketch rest = {.arena = *state};
  sketch_add(&rest, "s_setprio");
  sketch_letters(&rest, "MM");
  Sketch sketch = {.arena = *state};
  sketch_letters(&sketch, "M");
  sketch_group(&sketch, CLASS_MFMA, 3, 0);
  sketch_group(&sketch, CLASS_TRANS, 1, 1);
  Region *region = sketch_region(&sketch);
  region->in_loop = true;
  region->boundary_below = region->rest_of_trip = rest.instructions.items;
  region->rest_of_trip_count = rest.instructions.count;
  Plan *plan = plan_create(*state, region, false);
  plan_add_barriers(plan);
  VerdictList verdicts = judged(*state, plan);
  assert_verdict(
      *state, &verdicts.items[0], CAUSE_BOUNDARY,
      "sched_group_barrier sync id 0: partly met, 1 of 3 slots filled: "
      "'s_setprio' (line 1) ends a region, and cuts off mfma: 3 requested, 1 on this side");
  assert_int_equal(verdicts.items[1].cause, CAUSE_CANDIDATES);
}

static void a_short_group_takes_the_nearest_candidates_below(void **state) {
  Sketch sketch = {.arena = *state};
  sketch_letters(&sketch, "RM");
  sketch_group(&sketch, CLASS_MFMA, 2, 0);
  sketch_group(&sketch, CLASS_DS_READ, 1, 0);
  sketch_letters(&sketch, "RMM");
  Plan *plan = sketch_plan(&sketch, false);
  sunk_admit(plan);
  assert_int_equal(plan->groups.items[0].candidates_end, 4);
  assert_int_equal(plan->groups.items[1].candidates_end, 2);
  assert_int_equal(judged(*state, plan).items[0].outcome, OUTCOME_MET);
}

static void a_short_group_leaves_a_later_sync_id_its_own(void **state) {
  Sketch sketch = {.arena = *state};
  sketch_group(&sketch, CLASS_MFMA, 3, 0);
  sketch_letters(&sketch, "MMM");
  sketch_group(&sketch, CLASS_MFMA, 2, 1);
  Plan *plan = sketch_plan(&sketch, false);
  sunk_admit(plan);
  assert_int_equal(plan->groups.items[0].candidates_end, 1);
}

static void a_conflict_names_the_other_hint(void **state) {
  Sketch sketch = {.arena = *state};
  sketch_letters(&sketch, "R");
  sketch_barrier(&sketch, CLASS_VALU);
  sketch_letters(&sketch, "M");
  sketch_group(&sketch, CLASS_MFMA, 1, 0);
  sketch_group(&sketch, CLASS_DS, 1, 0);
  Plan *plan = sketch_plan(&sketch, false);
  assert_verdict(*state, &judged(*state, plan).items[1], CAUSE_CONFLICT,
                 "sched_group_barrier sync id 0: partly met, 1 of 2 slots filled: it "
                 "conflicts with sched_barrier(0x2); alone it would fill 2");
  Solution solution = solve_greedy(*state, plan);
  assert_verdict(*state, verdicts_judge(*state, plan, &solution, (uint32_t[]){1, 0}, NULL).items,
                 CAUSE_SOLVER,
                 "sched_barrier(0x2): partly met, 1 of 2 instructions in place: "
                 "'v_mfma_f32_16x16x16_f16' (line 2) crossed it");
}

static void a_bent_pipeline_gives_the_schedulers_reason(void **state) {
  Sketch sketch = reads_then_mfmas(*state);
  Plan *plan = sketch_plan(&sketch, false);
  Solution solution = solve_greedy(*state, plan);
  assert_verdict(
      *state, verdicts_judge(*state, plan, &solution, order_identity(*state, 4), "it spills").items,
      CAUSE_PRESSURE, "sched_group_barrier sync id 0: partly met, 3 of 4 slots filled: it spills");
}

static void the_final_code_has_the_last_word(void **state) {
  Sketch sketch = reads_then_mfmas(*state);
  Plan *plan = sketch_plan(&sketch, false);
  Solution solution = solve_greedy(*state, plan);
  const uint32_t *order = sketch_order(*state, plan, &solution, NULL);
  const Instruction *code = plan->region->instructions;
  Instruction reload = code[0];
  reload.flags = INSTRUCTION_SPILL;
  VerdictList verdicts = verdicts_judge(*state, plan, &solution, order, NULL);
  verdicts_confirm(*state, &verdicts, plan, &solution, order,
                   (const Instruction *[]){code, code + 2, code + 1, &reload, code + 3}, 5);
  assert_int_equal(verdicts.items[0].outcome, OUTCOME_MET);
  verdicts_confirm(*state, &verdicts, plan, &solution, order,
                   (const Instruction *[]){code, &reload, code + 1, code + 2, code + 3}, 5);
  assert_int_equal(verdicts.items[0].outcome, OUTCOME_PARTLY_MET);
  assert_int_equal(verdicts.items[0].achieved, 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(a_dependence_is_named_link_by_link),
      ARENA_TEST(missing_candidates_are_counted),
      ARENA_TEST(an_empty_region_names_its_boundary),
      ARENA_TEST(a_boundary_is_blamed_for_what_lies_beyond_it),
      ARENA_TEST(a_short_group_takes_the_nearest_candidates_below),
      ARENA_TEST(a_short_group_leaves_a_later_sync_id_its_own),
      ARENA_TEST(a_conflict_names_the_other_hint),
      ARENA_TEST(a_bent_pipeline_gives_the_schedulers_reason),
      ARENA_TEST(the_final_code_has_the_last_word),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
