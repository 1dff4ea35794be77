#include "test/unit/support/harness.h"
#include "test/unit/support/random_region.h"

#include "analysis/trip.h"
#include "dag/text.h"
#include "driver/region.h"
#include "machine/estimate/window.h"
#include "schedule/frontier.h"
#include "schedule/frugal.h"
#include "schedule/moves/move.h"
#include "schedule/moves/polish.h"
#include "schedule/moves/sweep.h"
#include "support/text.h"
#include "verify/order.h"

#include <stdlib.h>

// Counts the vector cells that are live below `position`, straight from the operands.
static int32_t count_live(Arena *arena, const Region *region, const uint32_t *order,
                          uint32_t position) {
  Word *live = COPY(arena, Word, region->live_out, bitset_words(region->cell_count));
  for (uint32_t i = region->count; i-- > position + 1;) {
    FOR_EACH_CELL (cell, &region->instructions[order[i]], OPERAND_WRITE)
      bitset_remove(live, cell);
    FOR_EACH_CELL (cell, &region->instructions[order[i]], OPERAND_READ)
      bitset_add(live, cell);
  }
  int32_t count = 0;
  for (uint32_t i = 0; i < region->count; i++)
    FOR_EACH_CELL (cell, &region->instructions[i], OPERAND_READ | OPERAND_WRITE) {
      count += cell_of->file <= FILE_EITHER && bitset_has(live, cell);
      bitset_remove(live, cell);
    }
  return count;
}

static void pressure_equals_a_count_of_live_cells(void **state) {
  Random random = {1};
  for (int trial = 0; trial < 100; trial++) {
    Region *region = random_region(*state, &random, (RegionShape){30, trial % 2, false, 0});
    const uint32_t *order = random_order(*state, &random, &region->dag);
    Values values = values_find(*state, region);
    const Pressure *profile = pressure_profile(*state, &values, order);
    for (uint32_t i = 0; i < region->count; i++)
      assert_int_equal(profile[i].in[POOL_VECTOR], count_live(*state, region, order, i));
  }
}

static void tracked_pressure_equals_a_fresh_count(void **state) {
  Random random = {5};
  for (int trial = 0; trial < 40; trial++) {
    Region *region = random_region(*state, &random, (RegionShape){40, trial % 2, false, 0});
    const uint32_t *order = random_order(*state, &random, &region->dag);
    Values values = values_find(*state, region);
    PressureTrack track = pressure_track_create(*state, &values, order);
    for (int move = 0; move < 30; move++) {
      uint32_t first = random_below(&random, 32), end = first + 1 + random_below(&random, 8);
      int32_t *rank = order_positions(*state, order, region->count);
      for (uint32_t i = first; i < end; i++)
        rank[order[i]] = (int32_t)(first + random_below(&random, end - first));
      const uint32_t *moved = dag_sort(*state, &region->dag, rank);
      pressure_track_try(&track, moved, first, end);
      Pressure tracked = pressure_track_peak(&track);
      Pressure counted = pressure_peak(*state, &values, moved);
      assert_memory_equal(&tracked, &counted, sizeof counted);
      if (random_below(&random, 2)) {
        pressure_track_accept(&track);
        order = moved;
      }
    }
  }
}

static Search *loop_search(Arena *arena, Random *random, uint32_t waves) {
  Region *region = random_region(arena, random, (RegionShape){60, false, false, 0});
  region->in_loop = true;
  region->waves = region->workgroup_waves = waves;
  return search_create(arena, region, machine_find(region->cpu));
}

static void the_estimate_is_near_the_whole_cu(void **state) {
  enum { TRIALS = 20 };
  Random random = {6};
  for (uint32_t waves = 4; waves <= 16; waves *= 2) {
    int32_t percents = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      Search *search = loop_search(*state, &random, waves);
      const uint32_t *order = random_order(*state, &random, &search->region->dag);
      int32_t real = trip_clocks_on_cu(*state, machine_find("gfx942"), search->region, order);
      percents += 100 * abs(search_judge(search, order).clocks[PACE_USUAL] - real) / real;
    }
    assert_in_range(percents / TRIALS, 0, 8);
  }
}

static void a_search_keeps_to_its_work(void **state) {
  enum { WORK = 400000 };
  Random random = {7};
  for (uint32_t waves = 4; waves <= 16; waves *= 2) {
    Search *search = loop_search(*state, &random, waves);
    search->floor = 0;
    Candidate start = search_judge(search, order_identity(*state, search->region->count));
    search_and_polish(search, &search->region->dag, start, WORK);
    uint64_t given = (uint64_t)WORK * (waves > 4 ? heuristics.shared_factor : 1);
    assert_in_range(search_work(search), given, given + given / 4);
  }
}

static void a_search_stops_at_the_busiest_unit(void **state) {
  Search *search = loop_search(*state, &(Random){8}, 4);
  Candidate start = search_judge(search, order_identity(*state, search->region->count));
  assert_in_range(search->floor, 1, candidate_clocks(&start));
  search->floor = candidate_clocks(&start);
  uint64_t before = search_work(search);
  search_and_polish(search, &search->region->dag, start, UINT32_MAX);
  assert_int_equal(search_work(search), before);
}

static void several_waves_are_never_timed_below_their_work(void **state) {
  Random random = {9};
  uint32_t raised = 0;
  for (int trial = 0; trial < 40; trial++) {
    Search *search = loop_search(*state, &random, 8);
    Candidate judged = search_judge(search, random_order(*state, &random, &search->region->dag));
    for (Pace pace = 0; pace < PACE_COUNT; pace++) {
      assert_true(judged.clocks[pace] >= search->timer.floors[pace]);
      raised += estimator_run(search->timer.estimator, pace, 2) < judged.clocks[pace];
    }
  }
  assert_true(raised > 0);
}

static void a_lone_wave_decides_between_orders_that_tie_for_several(void **state) {
  (void)state;
  Candidate quick = {.clocks = {2048, 3072, 2048}, .alone = 1100, .is_shared = true}, slow = quick;
  slow.alone = 1200;
  quick.peak.in[POOL_VECTOR] = 8;
  assert_true(candidate_beats(&quick, &slow));
  assert_false(candidate_beats(&slow, &quick));
}

static int64_t window_delay(Window *window, const uint32_t *order, uint32_t horizon) {
  window_load(window, order, horizon);
  return window_run(window, PACE_USUAL, 0).clocks;
}

// Among random orders most accesses are late, which is the hardest case for the slack.
static void a_window_foresees_what_a_move_does_to_the_trip(void **state) {
  Random random = {10};
  uint32_t losses = 0, foreseen = 0, false_alarms = 0;
  for (int trial = 0; trial < 600; trial++) {
    Search *search = loop_search(*state, &random, 4);
    const Dag *dag = &search->region->dag;
    Mover mover = mover_create(*state, dag, &search->values, random_order(*state, &random, dag));
    mover.low = random_below(&random, dag->count - 16);
    mover.high = mover.low + 16;
    if (!mover_try(&mover, mover.low + random_below(&random, 8), 1, 1 + random_below(&random, 8)))
      continue;
    assert_true(dag_allows(*state, dag, mover.moved));
    int32_t after = search_judge(search, mover.moved).alone;
    int32_t before = search_judge(search, mover.order).alone;
    Window *window = window_open(*state, search->timer.estimator);
    window_advance(window, mover.order, mover.low);
    assert_int_equal(window_delay(window, mover.order, mover.high + 12), 0);
    int64_t delay = window_delay(window, mover.moved, mover.high + 12);
    assert_int_equal(window_delay(window, mover.order, mover.high + 12), 0);
    losses += after > before;
    foreseen += after > before && delay > 0;
    false_alarms += after < before && delay > 0;
  }
  assert_true(losses > 30);
  assert_true(10 * foreseen >= 9 * losses);
  assert_true(4 * false_alarms <= losses);
}

static void a_sweep_gains_within_the_graph_and_the_registers(void **state) {
  Random random = {11};
  for (int trial = 0; trial < 20; trial++) {
    Search *search = loop_search(*state, &random, 4);
    const Dag *dag = &search->region->dag;
    Candidate start = search_judge(search, random_order(*state, &random, dag));
    search->limited = true;
    search->limit = start.peak;
    search->floor = 0;
    assert_true(sweep_applies(search));
    Candidate best = sweep(search, dag, start, 100000);
    assert_true(dag_allows(*state, dag, best.order));
    Candidate judged = search_judge(search, best.order);
    assert_int_equal(judged.excess, 0);
    assert_int_equal(candidate_clocks(&judged), candidate_clocks(&best));
    assert_true(candidate_clocks(&best) < candidate_clocks(&start));
  }
}

static void no_allowed_pick_passes_the_limit(void **state) {
  Random random = {2};
  uint32_t refusals = 0;
  for (int trial = 0; trial < 200; trial++) {
    Region *region = random_region(*state, &random, (RegionShape){60, false, trial % 2, 0});
    Values values = values_find(*state, region);
    const uint32_t *lean =
        frugal_order(*state, region, &region->dag, &values, order_identity(*state, region->count));
    assert_true(dag_allows(*state, &region->dag, lean));
    Pressure limit = pressure_peak(*state, &values, lean);
    Frontier frontier = frontier_create(*state, &region->dag, &values);
    frontier_limit(*state, &frontier, lean, limit);
    while (frontier.ready_count) {
      uint32_t node = frontier.ready[random_below(&random, frontier.ready_count)];
      if (frontier_allows(&frontier, node))
        frontier_take(&frontier, node);
      else
        refusals++;
    }
    assert_int_equal(pressure_excess(pressure_peak(*state, &values, frontier.order), limit), 0);
  }
  assert_true(refusals > 0);
}

static RegionResult schedule(Arena *arena, const Region *region, Options options) {
  Diagnostics diagnostics = {.arena = arena};
  Request request;
  assert_true(request_parse(arena, &options, region->cpu, &request, &diagnostics));
  RegionResult result = region_schedule(arena, region, &request, true, &diagnostics);
  assert_int_equal(diagnostics.list.count, 0);
  return result;
}

static void every_strategy_and_solver_gives_a_right_order(void **state) {
  const char *const strategies[] = {NULL,         "auto",           "small-gemm",
                                    "exp-simple", "exp-interleave", "single-wave"};
  const char *const solvers[] = {"balanced", "greedy"};
  Random random = {3};
  for (uint32_t trial = 0; trial < 144; trial++) {
    RegionShape shape = {trial % 48, trial % 5 == 0, trial % 7 < 3, random_below(&random, 6)};
    Region *region = random_region(*state, &random, shape);
    region->in_loop = random_below(&random, 2);
    Options options = {{[OPTION_STRATEGY] = strategies[trial / 2 % COUNT_OF(strategies)],
                        [OPTION_SOLVER] = solvers[trial % 2]}};
    RegionResult result = schedule(*state, region, options);
    assert_null(verify_order(*state, region, result.order));
    Dag asked = dag_extend(*state, &region->dag, result.solution.group_edges);
    assert_true(dag_allows(*state, &asked, result.order));
    assert_memory_equal(result.order, schedule(*state, region, options).order,
                        region->count * sizeof(uint32_t));
  }
}

static void auto_is_never_slower(void **state) {
  Random random = {4};
  uint32_t quicker = 0;
  for (int trial = 0; trial < 30; trial++) {
    Region *region = random_region(*state, &random, (RegionShape){40, trial % 2, trial % 3, 0});
    region->in_loop = true;
    RegionResult result = schedule(*state, region, (Options){{[OPTION_STRATEGY] = "auto"}});
    assert_true(result.after.clocks <= result.before.clocks);
    quicker += result.after.clocks < result.before.clocks;
  }
  assert_true(quicker > 20);
}

// Sixteen reads of four registers, each for one MFMA, under `directives`.
static const Region *reads_then_products(Arena *arena, const char *directives) {
  Text text = {.arena = arena};
  text_print(&text, "iglp-dag 1\n.cpu gfx942\n.loop\n%s\n", directives);
  for (int i = 0; i < 16; i++)
    text_print(&text,
               "%%r%d:v4 = ds_read_b128 %%address, %d\n"
               "%%sum:v4 = v_mfma_f32_16x16x16_f16 %%r%d[0:1], %%r%d[2:3], %%sum\n",
               i, 1024 * i, i, i);
  Diagnostics diagnostics = {.arena = arena};
  RegionList regions = {0};
  assert_true(dag_text_read(arena, text.bytes, text.length, "test", NULL, &regions, &diagnostics));
  return regions.items[0];
}

static const char tight[] = ".occupancy_limit 32 0 32 96\n.spill_limit 48 0 48 96";

static void a_pipeline_bends_only_as_far_as_spills_require(void **state) {
  Options options = {{[OPTION_PIPELINE] = "ds_read*16, mfma*16"}};
  RegionResult result = schedule(*state, reads_then_products(*state, tight), options);
  assert_in_range(result.after.pressure.in[POOL_VECTOR], 40, 48);
  assert_int_equal(result.verdicts.items[0].outcome, OUTCOME_PARTLY_MET);
  assert_int_equal(result.verdicts.items[0].cause, CAUSE_PRESSURE);

  options.value[OPTION_FORCE_PIPELINE] = "";
  result = schedule(*state, reads_then_products(*state, tight), options);
  assert_int_equal(result.after.pressure.in[POOL_VECTOR], 16 * 4 + 4 + 1);
  assert_int_equal(result.verdicts.items[0].outcome, OUTCOME_MET);
}

static void auto_reads_ahead_within_the_occupancy_limit(void **state) {
  RegionResult result =
      schedule(*state, reads_then_products(*state, tight), (Options){{[OPTION_STRATEGY] = "auto"}});
  assert_true(result.after.pressure.in[POOL_VECTOR] <= 32);
  // The LDS serves one of these reads every 32 clocks.
  assert_in_range(result.after.clocks, 16 * 32, 19 * 32);
  assert_non_null(result.pipeline);
}

static void the_checker_overrules_a_graph_that_lacks_edges(void **state) {
  const Region *region = reads_then_products(*state, ".edges_listed");
  Diagnostics diagnostics = {.arena = *state};
  Request request;
  Options options = {{[OPTION_PIPELINE] = "mfma*16, ds_read*16"}};
  assert_true(request_parse(*state, &options, region->cpu, &request, &diagnostics));
  RegionResult result = region_schedule(*state, region, &request, true, &diagnostics);
  assert_memory_equal(result.order, order_identity(*state, 32), 32 * sizeof(uint32_t));
  assert_int_equal(diagnostics.list.count, 1);
  assert_non_null(strstr(diagnostics.list.items[0].message, "keeps its input order"));
  assert_int_not_equal(result.verdicts.items[0].outcome, OUTCOME_MET);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(pressure_equals_a_count_of_live_cells),
      ARENA_TEST(tracked_pressure_equals_a_fresh_count),
      ARENA_TEST(the_estimate_is_near_the_whole_cu),
      ARENA_TEST(a_search_keeps_to_its_work),
      ARENA_TEST(a_search_stops_at_the_busiest_unit),
      ARENA_TEST(several_waves_are_never_timed_below_their_work),
      ARENA_TEST(a_lone_wave_decides_between_orders_that_tie_for_several),
      ARENA_TEST(a_window_foresees_what_a_move_does_to_the_trip),
      ARENA_TEST(a_sweep_gains_within_the_graph_and_the_registers),
      ARENA_TEST(no_allowed_pick_passes_the_limit),
      ARENA_TEST(every_strategy_and_solver_gives_a_right_order),
      ARENA_TEST(auto_is_never_slower),
      ARENA_TEST(a_pipeline_bends_only_as_far_as_spills_require),
      ARENA_TEST(auto_reads_ahead_within_the_occupancy_limit),
      ARENA_TEST(the_checker_overrules_a_graph_that_lacks_edges),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
