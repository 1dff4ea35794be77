// What a program can ask about a region and its orders.
#include "fixture.h"

enum { READ, MFMA, WRITE, LOAD, ADD, MOVE, SIZE, BAD = 1000 };

static const char kernel[] = "iglp-dag 1\n"
                             ".cpu gfx942\n"
                             "%a:av4 = ds_read2_b64 %p, 0, 1\n"
                             "%x:a4 = v_mfma_f32_16x16x16_f16 %a[0:1], %a[2:3], %x\n"
                             "ds_write_b128 %p, %g:v4, -16\n"
                             "%g = global_load_dwordx4 %p, %base:s2\n"
                             "%base[0] = s_add_u32 %base[0], ?, implicit writes scc\n"
                             "%g[0] = v_mov_b32 0\n"
                             ".live_out %x %g %base\n";

static iglp_timeline *run(iglp_context *context, const iglp_region *region, const uint32_t *order) {
  iglp_timeline *timeline;
  assert_int_equal(
      iglp_timeline_create(context, region, order, iglp_region_size(region), &timeline), IGLP_OK);
  return timeline;
}

static void dependences_are_listed_once_with_their_reason(void **state) {
  const iglp_region *region = read_one(*state, kernel);
  uint32_t count;
  const uint32_t *nodes = iglp_region_successors(region, READ, &count);
  assert_int_equal(count, 2);
  assert_true(nodes[0] == MFMA && nodes[1] == WRITE);
  assert_int_equal(iglp_region_predecessors(region, LOAD, &count)[0], WRITE);
  assert_int_equal(count, 1);
  assert_null(iglp_region_predecessors(region, READ, &count));
  assert_null(iglp_region_successors(region, SIZE, &count));
  assert_int_equal(count, 0);
  assert_int_equal(iglp_region_dependence(region, READ, MFMA), IGLP_DEPENDENCE_DATA);
  assert_int_equal(iglp_region_dependence(region, WRITE, LOAD), IGLP_DEPENDENCE_ANTI);
  assert_int_equal(iglp_region_dependence(region, LOAD, MOVE), IGLP_DEPENDENCE_OUTPUT);
  assert_int_equal(iglp_region_dependence(region, READ, WRITE), IGLP_DEPENDENCE_ORDER);
  assert_int_equal(iglp_region_dependence(region, MFMA, READ), IGLP_DEPENDENCE_NONE);
  assert_int_equal(iglp_region_dependence(region, READ, BAD), IGLP_DEPENDENCE_NONE);
  assert_int_equal(iglp_region_dependence(region, BAD, MFMA), IGLP_DEPENDENCE_NONE);

  region = read_one(*state, "iglp-dag 1\na: s_nop\nb: s_nop\nc: s_nop\n.edges_listed\n"
                            ".edge b c\n.edge a c artificial\n.edge b c data\n");
  nodes = iglp_region_predecessors(region, 2, &count);
  assert_true(count == 2 && nodes[0] == 0 && nodes[1] == 1);
  assert_int_equal(iglp_region_dependence(region, 1, 2), IGLP_DEPENDENCE_DATA);
}

static iglp_operand operand_of(const iglp_region *region, uint32_t node, uint32_t index,
                               iglp_operand_kind kind, uint32_t width, uint32_t bits) {
  iglp_operand operand;
  assert_int_equal(iglp_region_operand(region, node, index, &operand), bits);
  assert_int_equal(operand.kind, kind);
  assert_int_equal(operand.width, width);
  return operand;
}

static void operands_tell_their_kind_role_and_overlap(void **state) {
  const iglp_region *region = read_one(*state, kernel);
  assert_int_equal(iglp_region_operand_count(region, MFMA), 4);
  iglp_operand whole = operand_of(region, READ, 0, IGLP_VGPR_OR_AGPR, 4, IGLP_OPERAND_WRITTEN);
  iglp_operand half = operand_of(region, MFMA, 2, IGLP_VGPR_OR_AGPR, 2, IGLP_OPERAND_READ);
  iglp_operand sum = operand_of(region, MFMA, 3, IGLP_AGPR, 4, IGLP_OPERAND_READ);
  assert_int_equal(half.value, whole.value + 2);
  assert_true(sum.value >= whole.value + 4 || whole.value >= sum.value + 4);
  operand_of(region, WRITE, 1, IGLP_VGPR, 4, IGLP_OPERAND_READ);
  assert_true(operand_of(region, WRITE, 2, IGLP_IMMEDIATE, 0, 0).value == -16);
  operand_of(region, ADD, 1, IGLP_SGPR, 1, IGLP_OPERAND_READ);
  operand_of(region, ADD, 2, IGLP_OTHER_OPERAND, 0, 0);
  operand_of(region, ADD, 3, IGLP_SPECIAL_REGISTER, 1,
             IGLP_OPERAND_WRITTEN | IGLP_OPERAND_IMPLICIT);
  operand_of(region, ADD, 4, IGLP_OTHER_OPERAND, 0, 0);
  operand_of(region, SIZE, 0, IGLP_OTHER_OPERAND, 0, 0);
  assert_int_equal(iglp_region_operand_count(region, SIZE), 0);

  iglp_builder *builder = iglp_builder_create(*state, "gfx942", false);
  iglp_builder_instruction(builder, "v_mov_b32", &whole, 1, 1);
  assert_int_equal(iglp_builder_finish(builder, &region), IGLP_BAD_INPUT);
}

static void descriptors_are_found_by_node_and_by_width(void **state) {
  const iglp_region *region = read_one(*state, kernel);
  const iglp_access *paired = iglp_region_access(region, READ);
  assert_string_equal(iglp_access_name(paired), "ds_read2_b64");
  assert_int_equal(iglp_access_get(paired, IGLP_ACCESS_BYTES), 16);
  assert_int_equal(iglp_access_get(paired, IGLP_ACCESS_BLOCK_BYTES), 8);
  assert_int_equal(iglp_access_get(paired, IGLP_ACCESS_OFFSET_UNIT), 8);
  assert_true(iglp_access_get(iglp_region_access(region, WRITE), IGLP_ACCESS_ISSUE_SLOTS) >
              iglp_access_get(paired, IGLP_ACCESS_ISSUE_SLOTS));
  assert_ptr_equal(iglp_access_select(IGLP_DS_READ, 8, (uint32_t[]){64}, 1), paired);
  assert_string_equal(iglp_access_name(iglp_access_select(IGLP_DS_WRITE, 16, (uint32_t[]){20}, 1)),
                      "ds_write2_b32");
  assert_ptr_equal(iglp_access_select(IGLP_VMEM_READ, 99, NULL, 5),
                   iglp_region_access(region, LOAD));
  assert_int_equal(
      iglp_access_get(iglp_access_select(IGLP_VMEM_WRITE, 12, NULL, 0), IGLP_ACCESS_BYTES), 8);
  assert_null(iglp_access_select(IGLP_DS_READ, 0, NULL, 0));
  assert_null(iglp_access_select(IGLP_DS, 16, NULL, 0));
  assert_null(iglp_region_access(region, MFMA));
  assert_null(iglp_region_access(region, SIZE));
  assert_null(iglp_access_name(NULL));
  assert_int_equal(iglp_access_get(NULL, IGLP_ACCESS_BYTES), 0);
  assert_int_equal(iglp_access_get(paired, (iglp_access_property)-1), 0);
}

static const char pairs[] = TWO_PAIRS "%y = v_accvgpr_read_b32 %x[0]\n"
                                      ".live_out %p %y\n"
                                      ".live_through 0 0 0 7\n";
static const uint32_t reads_first[] = {0, 2, 1, 3, 4};

static void an_order_has_its_own_pressure_waits_and_nops(void **state) {
  const iglp_region *region = read_one(*state, pairs);
  iglp_timeline *input = run(*state, region, NULL), *early = run(*state, region, reads_first);
  assert_int_equal(iglp_timeline_get(input, IGLP_TIMELINE_VGPRS), 3);
  assert_int_equal(iglp_timeline_get(early, IGLP_TIMELINE_VGPRS), 5);
  assert_int_equal(iglp_timeline_get(early, IGLP_TIMELINE_AGPRS), 4);
  assert_int_equal(iglp_timeline_get(early, IGLP_TIMELINE_VECTOR_REGISTERS), 9);
  assert_int_equal(iglp_timeline_get(early, IGLP_TIMELINE_SGPRS), 7);
  assert_string_equal(iglp_timeline_padding(input, 1), "s_waitcnt lgkmcnt(0)\n");
  iglp_timeline_destroy(input);
  assert_string_equal(iglp_timeline_padding(early, 1), "s_waitcnt lgkmcnt(1)\n");
  assert_string_equal(iglp_timeline_padding(early, 2), "");
  assert_string_equal(iglp_timeline_padding(early, 3), "s_waitcnt lgkmcnt(0)\n");
  assert_string_equal(iglp_timeline_padding(early, 4), "s_nop 6\n");
}

static void a_loop_waits_for_the_trip_before(void **state) {
  const iglp_region *region = read_one(*state, "iglp-dag 1\n.cpu gfx942\n.loop\n"
                                               "v2 = v_add_f32 v0, v2\n"
                                               "v0 = ds_read_b32 v8, 0\n"
                                               "v1 = ds_read_b32 v8, 4\n");
  assert_string_equal(iglp_timeline_padding(run(*state, region, NULL), 0),
                      "s_waitcnt lgkmcnt(1)\n");
}

static void clocks_agree_with_the_schedulers(void **state) {
  const iglp_region *region = read_one(*state, pairs);
  iglp_result *result;
  iglp_set_option(*state, "strategy", "auto");
  assert_int_equal(iglp_schedule(*state, region, &result), IGLP_OK);
  const iglp_timeline *before = run(*state, region, NULL);
  const iglp_timeline *after = run(*state, region, iglp_result_order(result));
  uint32_t clocks = iglp_timeline_get(after, IGLP_TIMELINE_CLOCKS);
  assert_int_equal(clocks, iglp_result_clocks_after(result));
  assert_int_equal(iglp_timeline_get(before, IGLP_TIMELINE_CLOCKS),
                   iglp_result_clocks_before(result));
  uint32_t bound = iglp_timeline_get(before, IGLP_TIMELINE_BOUND);
  assert_int_equal(iglp_timeline_get(after, IGLP_TIMELINE_BOUND), bound);

  uint32_t latency = iglp_timeline_node(after, 0, IGLP_NODE_LATENCY);
  uint32_t distance = iglp_timeline_distance(after, 0, 1);
  assert_in_range(bound, latency, clocks);
  assert_in_range(distance, latency, iglp_timeline_node(after, 1, IGLP_NODE_START));
  assert_true(iglp_timeline_node(after, 2, IGLP_NODE_START) <
              iglp_timeline_node(after, 1, IGLP_NODE_START));
  assert_int_equal(iglp_timeline_node(after, 1, IGLP_NODE_ISSUE), 4);
  assert_int_equal(iglp_timeline_node(after, 1, IGLP_NODE_OCCUPANCY), 16);
  assert_int_equal(iglp_timeline_distance(after, 0, 2), 0);
}

static void a_machine_file_counts_and_no_other_option_does(void **state) {
  const iglp_region *region = read_one(*state, "iglp-dag 1\n.cpu dsp\n%x = div %y, %z\n"
                                               "%w = add %x, %x\n");
  iglp_timeline *timeline;
  assert_int_equal(iglp_timeline_create(*state, region, NULL, 0, &timeline), IGLP_BAD_INPUT);
  iglp_set_option(*state, "machine", "examples/dsp/machine.json");
  iglp_set_option(*state, "pipeline", "(");
  timeline = run(*state, region, NULL);
  assert_int_equal(iglp_timeline_distance(timeline, 0, 1), 5);
  assert_string_equal(iglp_timeline_padding(timeline, 1), "");
}

static void assert_refused(iglp_context *context, const iglp_region *region, const uint32_t *order,
                           uint32_t count, const char *reason) {
  iglp_timeline *timeline;
  assert_int_equal(iglp_timeline_create(context, region, order, count, &timeline), IGLP_BAD_INPUT);
  assert_null(timeline);
  assert_non_null(strstr(iglp_diagnostic_at(context, 0)->message, reason));
}

static void wrong_orders_and_arguments_are_refused(void **state) {
  const iglp_region *region = read_one(*state, pairs);
  assert_refused(*state, region, (uint32_t[]){0}, 1, "of 5 nodes, found 1");
  assert_refused(*state, region, (uint32_t[]){0, 1, 2, 3, 3}, 5, "found 3 at position 4");
  assert_refused(*state, region, (uint32_t[]){0, 1, BAD, 3, 4}, 5, "found 1000 at position 2");
  assert_refused(*state, region, (uint32_t[]){1, 0, 2, 3, 4}, 5, "node 1 below node 0");
  assert_refused(*state, NULL, NULL, 0, "expected a region");
  const iglp_region *unlisted = read_one(*state, "iglp-dag 1\n.cpu gfx942\n.edges_listed\n"
                                                 "v0 = v_mov_b32 0\nv1 = v_mov_b32 v0\n");
  assert_refused(*state, unlisted, (uint32_t[]){1, 0}, 2, "v0");

  const iglp_timeline *timelines[] = {run(*state, region, NULL), NULL};
  for (int i = 0; i < 2; i++) {
    assert_int_equal(iglp_timeline_get(timelines[i], (iglp_timeline_property)BAD), 0);
    assert_int_equal(iglp_timeline_node(timelines[i], 5, IGLP_NODE_LATENCY), 0);
    assert_int_equal(iglp_timeline_node(timelines[i], 0, (iglp_node_property)-1), 0);
    assert_int_equal(iglp_timeline_distance(timelines[i], 5, 0), 0);
    assert_int_equal(iglp_timeline_distance(timelines[i], 0, BAD), 0);
    assert_null(iglp_timeline_padding(timelines[i], 5));
  }
  iglp_timeline_destroy(NULL);
  iglp_result *result;
  assert_int_equal(iglp_schedule(*state, NULL, &result), IGLP_BAD_INPUT);
  assert_int_equal(iglp_set_option(*state, NULL, "1"), IGLP_BAD_INPUT);
  assert_int_equal(iglp_set_strategy(*state, "mine", NULL, NULL), IGLP_BAD_INPUT);
}

static void what_the_model_does_not_know_gets_a_warning(void **state) {
  run(*state, read_one(*state, "iglp-dag 1\n.cpu gfx942\n.opcode odd unmodelled\nodd\n"), NULL);
  assert_false(iglp_diagnostic_at(*state, 0)->is_error);
  assert_int_equal(iglp_diagnostic_at(*state, 0)->line, 4);
}

static const char *ask_and_add_no_rule(iglp_plan *plan, const iglp_region *region, void *latency) {
  (void)region;
  assert_true(iglp_plan_reaches(plan, 0, 4));
  assert_false(iglp_plan_reaches(plan, 4, 0) || iglp_plan_reaches(plan, 0, 2));
  assert_false(iglp_plan_reaches(plan, 5, 0) || iglp_plan_reaches(plan, 0, BAD));
  assert_ptr_equal(iglp_plan_timeline(plan), iglp_plan_timeline(plan));
  *(uint32_t *)latency = iglp_timeline_node(iglp_plan_timeline(plan), 0, IGLP_NODE_LATENCY);
  iglp_plan_add_group(plan, IGLP_MFMA, 1, 0);
  iglp_plan_add_rule(plan, NULL, NULL);
  return NULL;
}

static void a_strategy_sees_chains_and_latencies(void **state) {
  const iglp_region *region = read_one(*state, pairs);
  uint32_t latency = 0;
  iglp_result *result;
  iglp_set_strategy(*state, "mine", ask_and_add_no_rule, &latency);
  assert_int_equal(iglp_schedule(*state, region, &result), IGLP_OK);
  assert_int_equal(iglp_result_verdict_at(result, 0)->outcome, IGLP_NOT_APPLIED);
  assert_int_not_equal(latency, 0);
  assert_int_equal(latency, iglp_timeline_node(run(*state, region, NULL), 0, IGLP_NODE_LATENCY));
}

#define CONTEXT_TEST(test) cmocka_unit_test_setup_teardown(test, create_context, destroy_context)

int main(void) {
  const struct CMUnitTest tests[] = {
      CONTEXT_TEST(dependences_are_listed_once_with_their_reason),
      CONTEXT_TEST(operands_tell_their_kind_role_and_overlap),
      CONTEXT_TEST(descriptors_are_found_by_node_and_by_width),
      CONTEXT_TEST(an_order_has_its_own_pressure_waits_and_nops),
      CONTEXT_TEST(a_loop_waits_for_the_trip_before),
      CONTEXT_TEST(clocks_agree_with_the_schedulers),
      CONTEXT_TEST(a_machine_file_counts_and_no_other_option_does),
      CONTEXT_TEST(wrong_orders_and_arguments_are_refused),
      CONTEXT_TEST(what_the_model_does_not_know_gets_a_warning),
      CONTEXT_TEST(a_strategy_sees_chains_and_latencies),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
