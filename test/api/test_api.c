// The library as a program sees it: through the public header and the built libraries alone.
#include "fixture.h"

#include <pthread.h>

static const char pairs[] = TWO_PAIRS;

static iglp_result *schedule(iglp_context *context, const iglp_region *region) {
  iglp_result *result;
  assert_int_equal(iglp_schedule(context, region, &result), IGLP_OK);
  return result;
}

static void assert_order(const iglp_result *result, const char *expected) {
  for (size_t i = 0; expected[i]; i++)
    assert_int_equal(iglp_result_order(result)[i], expected[i] - '0');
}

static void a_pipeline_text_orders_a_region_and_its_written_copy(void **state) {
  const char *text;
  assert_int_equal(iglp_write(*state, read_one(*state, pairs), &text), IGLP_OK);
  assert_int_equal(iglp_set_option(*state, "pipeline", "ds_read*2, mfma*2"), IGLP_OK);
  iglp_result *result = schedule(*state, read_one(*state, text));
  assert_order(result, "0213");
  assert_true(iglp_result_clocks_after(result) < iglp_result_clocks_before(result));
  assert_int_equal(iglp_result_verdict_at(result, 0)->outcome, IGLP_MET);
  assert_null(iglp_result_verdict_at(result, 1));
  uint32_t count;
  assert_int_equal(iglp_result_group_count(result), 2);
  assert_int_equal(iglp_result_members(result, 1, &count)[0], 1);
  assert_int_equal(count, 2);
  assert_null(iglp_result_members(result, 2, &count));
  iglp_result_destroy(result);
}

static iglp_result *schedule_built(iglp_context *context, bool with_edge) {
  iglp_builder *builder = iglp_builder_create(context, "gfx90a", false);
  const iglp_operand store[] = {{IGLP_VGPR, 0, 1}, {IGLP_VGPR, 1, 1}};
  const iglp_operand load[] = {{IGLP_VGPR, 2, 1}, {IGLP_VGPR, 0, 1}, {IGLP_IMMEDIATE, -4, 0}};
  uint32_t first = iglp_builder_instruction(builder, "ds_write_b32", store, 2, 0);
  uint32_t second = iglp_builder_instruction(builder, "ds_read_b32", load, 3, 1);
  iglp_builder_directive(builder, ".disjoint 0 1");
  if (with_edge)
    iglp_builder_edge(builder, first, second);
  iglp_builder_sched_group_barrier(builder, IGLP_DS_READ, 1, 0);
  iglp_builder_sched_group_barrier(builder, IGLP_DS_WRITE, 1, 0);
  iglp_builder_sched_barrier(builder, IGLP_SALU);
  iglp_builder_iglp_opt(builder, 9);
  const iglp_region *region;
  assert_int_equal(iglp_builder_finish(builder, &region), IGLP_OK);
  assert_string_equal(iglp_region_opcode(region, 1), "DS_READ_B32");
  return schedule(context, region);
}

static void built_regions_follow_their_hints_and_edges(void **state) {
  assert_order(schedule_built(*state, false), "10");
  const iglp_result *held = schedule_built(*state, true);
  assert_order(held, "01");
  assert_int_not_equal(iglp_result_verdict_at(held, 0)->outcome, IGLP_MET);
  assert_false(iglp_diagnostic_at(*state, 0)->is_error);
  assert_non_null(strstr(iglp_diagnostic_at(*state, 0)->message, "iglp_opt(9)"));
}

static bool is_second_read(const iglp_trial *trial, uint32_t node, void *data) {
  (void)data;
  return iglp_trial_group(trial) == 0 && node == 2;
}

static const char *second_read_first(iglp_plan *plan, const iglp_region *region, void *reason) {
  assert_int_equal(iglp_region_size(region), 4);
  iglp_plan_add_group(plan, IGLP_DS_READ, 1, 0);
  iglp_plan_add_rule(plan, is_second_read, NULL);
  iglp_plan_add_group(plan, IGLP_DS_READ, IGLP_UNLIMITED, 0);
  return reason;
}

static void every_solver_follows_the_rules_of_a_strategy(void **state) {
  static const char *const solvers[] = {"balanced", "greedy", "exact"};
  iglp_set_strategy(*state, "mine", second_read_first, NULL);
  for (int i = 0; i < 3; i++) {
    iglp_set_option(*state, "solver", solvers[i]);
    assert_order(schedule(*state, read_one(*state, pairs)), "2013");
  }
}

static void a_strategy_may_decline(void **state) {
  iglp_set_strategy(*state, "mine", second_read_first, "it is too short");
  const iglp_result *result = schedule(*state, read_one(*state, pairs));
  assert_order(result, "0123");
  assert_int_equal(iglp_result_verdict_at(result, 0)->outcome, IGLP_NOT_APPLIED);
  assert_non_null(strstr(iglp_result_verdict_at(result, 0)->text, "it is too short"));
}

static void mistakes_are_located_and_leave_the_context_usable(void **state) {
  assert_null(read_one(*state, "iglp-dag 1\n\n  .oops"));
  assert_int_equal(iglp_diagnostic_at(*state, 0)->line, 3);
  assert_int_equal(iglp_diagnostic_at(*state, 0)->column, 4);
  assert_int_equal(iglp_set_option(*state, "speed", "1"), IGLP_BAD_INPUT);

  iglp_builder *builder = iglp_builder_create(*state, "gfx942", false);
  iglp_builder_instruction(builder, "s_nop", NULL, 0, 0);
  iglp_builder_edge(builder, 0, 5);
  const iglp_region *region;
  assert_int_equal(iglp_builder_finish(builder, &region), IGLP_BAD_INPUT);
  assert_string_equal(
      iglp_diagnostic_at(*state, 0)->text,
      "<builder>:3:9: error: expected the label of an instruction above, found '5'");

  iglp_result *result;
  region = read_one(*state, "iglp-dag 1\n.cpu z80\ns_nop");
  assert_int_equal(iglp_schedule(*state, region, &result), IGLP_BAD_INPUT);
  iglp_set_option(*state, "pipeline", "mfma*");
  assert_int_equal(iglp_schedule(*state, read_one(*state, pairs), &result), IGLP_BAD_INPUT);
  assert_int_equal(iglp_diagnostic_at(*state, 0)->column, 6);
  assert_null(result);
  iglp_set_option(*state, "strategy", "auto");
  assert_order(schedule(*state, read_one(*state, pairs)), "0213");
  assert_null(iglp_diagnostic_at(*state, 0));
}

static void *count_clocks(void *total) {
  static const char *const strategies[] = {"auto", "small-gemm", "single-wave", "exp-simple"};
  for (int i = 0; i < 40; i++) {
    iglp_context *context = iglp_context_create();
    iglp_set_option(context, "strategy", strategies[i % 4]);
    iglp_result *result;
    if (iglp_schedule(context, read_one(context, pairs), &result) == IGLP_OK)
      *(uint32_t *)total += iglp_result_clocks_after(result);
    iglp_context_destroy(context);
  }
  return NULL;
}

static void two_threads_get_what_one_does(void **state) {
  (void)state;
  uint32_t alone = 0, together[2] = {0};
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, count_clocks, &together[i]), 0);
  for (int i = 0; i < 2; i++)
    pthread_join(threads[i], NULL);
  count_clocks(&alone);
  assert_int_not_equal(alone, 0);
  assert_int_equal(together[0], alone);
  assert_int_equal(together[1], alone);
}

#define CONTEXT_TEST(test) cmocka_unit_test_setup_teardown(test, create_context, destroy_context)

int main(void) {
  const struct CMUnitTest tests[] = {
      CONTEXT_TEST(a_pipeline_text_orders_a_region_and_its_written_copy),
      CONTEXT_TEST(built_regions_follow_their_hints_and_edges),
      CONTEXT_TEST(every_solver_follows_the_rules_of_a_strategy),
      CONTEXT_TEST(a_strategy_may_decline),
      CONTEXT_TEST(mistakes_are_located_and_leave_the_context_usable),
      CONTEXT_TEST(two_threads_get_what_one_does),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
