// What counts as harm, what the survey of a module concludes, and the process that a trial runs in.
#include "test/unit/support/harness.h"

#include "driver/compiler/survey.h"
#include "support/child.h"

#include <signal.h>

static Harm harm_on(const char *cpu, Footprint ours, Footprint theirs) {
  return footprint_harm(machine_find(cpu), &ours, &theirs);
}

static void registers_are_harm_only_where_they_cost_a_wave(void **state) {
  (void)state;
  assert_int_equal(harm_on("gfx942", (Footprint){.vgprs = 128}, (Footprint){.vgprs = 100}),
                   HARM_NONE);
  assert_int_equal(harm_on("gfx942", (Footprint){.vgprs = 129}, (Footprint){.vgprs = 128}),
                   HARM_WAVES);
  // The LDS leaves room for one workgroup, whatever the registers.
  Footprint few = {.vgprs = 64, .workgroup_size = 256, .lds_bytes = 65536}, many = few;
  many.vgprs = 256;
  assert_int_equal(harm_on("gfx942", many, few), HARM_NONE);
}

static void agprs_count_with_vgprs_only_in_a_unified_file(void **state) {
  (void)state;
  Footprint both = {.vgprs = 128, .agprs = 128}, one = {.vgprs = 128};
  assert_int_equal(harm_on("gfx90a", both, one), HARM_WAVES);
  assert_int_equal(harm_on("gfx908", both, one), HARM_NONE);
}

static void scratch_and_failure_are_worse(void **state) {
  (void)state;
  const Machine *machine = machine_find("gfx942");
  Footprint spills = {.vgprs = 64, .scratch_bytes = 4}, crowded = {.vgprs = 256};
  assert_int_equal(footprint_harm(machine, &spills, &crowded), HARM_SCRATCH);
  assert_int_equal(footprint_harm(machine, NULL, &crowded), HARM_FAILURE);
  assert_int_equal(footprint_harm(machine, &spills, NULL), HARM_NONE);
  assert_true(footprint_is_safe(machine, &crowded, HARM_WAVES));
  assert_false(footprint_is_safe(machine, &crowded, HARM_NONE));
}

// Stands in for the compiler: the kernel's scratch in each trial, in the order of their starts.
typedef struct Script {
  uint32_t scratch_bytes[3], started;
} Script;

static Trial play(void *context, Arena *arena) {
  Script *script = context;
  assert_in_range(script->started, 0, COUNT_OF(script->scratch_bytes) - 1);
  Trial trial = {.end = TRIAL_DONE, .names.arena = arena};
  names_set(&trial.names, "kernel", 0);
  APPEND(arena, &trial.footprints,
         (Footprint){.vgprs = 32, .scratch_bytes = script->scratch_bytes[script->started++]});
  return trial;
}

static Member member(const char *name) {
  return (Member){.subject = {.name = name,
                              .cpu = "gfx942",
                              .wave_size = 64,
                              .options.value[OPTION_STRATEGY] = "auto"}};
}

static void hints_that_cost_scratch_are_withdrawn(void **state) {
  static const struct {
    Script script; // unscheduled with its hints, plain, and scheduled
    uint32_t trials;
    bool withdrawn;
  } cases[] = {{{{0}, 0}, 1, false},
               {{{16, 16}, 0}, 2, false},
               {{{16, 8, 8}, 0}, 3, false},
               {{{16, 8, 12}, 0}, 3, true}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Script script = cases[i].script;
    Member kernel = member("kernel");
    kernel.has_deletable_hints = true;
    survey_module(*state, &kernel, 1, play, &script);
    assert_int_equal(script.started, cases[i].trials);
    assert_int_equal(kernel.loses_hints, cases[i].withdrawn);
    assert_int_equal(kernel.subject.treatment, TREAT_FULLY);
  }
}

static Trial play_function(Host *host, Arena *arena) { return play(host, arena); }

static void masked_barriers_are_tried_with_their_function_alone(void **state) {
  Script script = {{16, 8, 12}, 0};
  Member kernel = member("kernel");
  kernel.has_masked_barriers = true;
  assert_false(survey_concerns(&kernel));
  Compile compile = {*state, &(HostCalls){.try_function = play_function}, kernel.subject,
                     .host = (Host *)&script};
  compile.subject.kernel = compile.subject.optimised = compile.subject.allocated = true;
  survey_function(&compile, (HintList){&(Hint){.kind = HINT_GROUP}, 1, 1});
  assert_int_equal(script.started, 0);
  survey_function(&compile, (HintList){&(Hint){.kind = HINT_BARRIER, .mask = 1}, 1, 1});
  assert_int_equal(script.started, 3);
  assert_int_equal(compile.unscheduled->scratch_bytes, 16);
  assert_int_equal(compile.subject.treatment, TREAT_NOT_AT_ALL);
}

static void a_function_that_harms_its_caller_is_left_alone(void **state) {
  Member members[] = {member("kernel"), member("callee")};
  members[1].called = members[1].has_matrix_work = true;
  Script script = {{0, 32}, 0}; // plain, and scheduled
  survey_module(*state, members, 2, play, &script);
  assert_int_equal(members[0].subject.treatment, TREAT_FULLY);
  assert_int_equal(members[1].subject.treatment, TREAT_NOT_AT_ALL);
  assert_string_equal(members[1].subject.withdrawn,
                      "with it scheduled, kernel needs 32 bytes of scratch, against 0 with LLVM "
                      "alone");
}

static void a_child_answers_or_fails_alone(void **state) {
  enum { LONGER_THAN_A_PIPE = 1 << 20 };
  for (int crashes = 0; crashes < 2; crashes++) {
    Child child;
    assert_true(child_start(&child, NULL, NULL));
    if (!child.id && crashes)
      raise(SIGSEGV);
    if (!child.id)
      child_answer(&child, NEW(*state, char, LONGER_THAN_A_PIPE), LONGER_THAN_A_PIPE);
    Text answer = {.arena = *state};
    assert_int_equal(child_wait(&child, &answer), crashes ? CHILD_FAILED : CHILD_ANSWERED);
    assert_int_equal(answer.length, crashes ? 0 : LONGER_THAN_A_PIPE);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(registers_are_harm_only_where_they_cost_a_wave),
      cmocka_unit_test(agprs_count_with_vgprs_only_in_a_unified_file),
      cmocka_unit_test(scratch_and_failure_are_worse),
      ARENA_TEST(hints_that_cost_scratch_are_withdrawn),
      ARENA_TEST(masked_barriers_are_tried_with_their_function_alone),
      ARENA_TEST(a_function_that_harms_its_caller_is_left_alone),
      ARENA_TEST(a_child_answers_or_fails_alone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
