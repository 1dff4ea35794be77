#include "execute/run.h"

#include "execute/execute.h"
#include "support/limits.h"

static Outcome run_once(Arena *arena, const Kernel *kernel, World *world) {
  Execution *execution = kernel_start(arena, kernel, world, true);
  execute(execution, LIMIT_RUN_STEPS, NULL);
  return execution_outcome(execution, kernel);
}

// The other kernel's faults are not ours, but one that stops it leaves nothing to compare.
static void add_findings(Arena *arena, Run *run, const Outcome *outcome) {
  const Execution *execution = outcome->execution;
  for (uint32_t i = 0; i < execution->findings.count; i++) {
    Finding finding = execution->findings.items[i];
    bool has_stopped_it = execution->is_stopped && i + 1 == execution->findings.count;
    if (outcome == &run->theirs && !has_stopped_it)
      finding.severity = SEVERITY_WARNING;
    APPEND(arena, &run->findings, finding);
  }
}

static void add_gap(Arena *arena, Run *run, const char *message) {
  APPEND(arena, &run->findings,
         (Finding){FINDING_UNREACHED, SEVERITY_ERROR, .message = message,
                   .mend = "give the arguments that lead there with --arg"});
}

static bool misses_loop(const Outcome *outcome) {
  return outcome->execution && outcome->reach.has_matrix_loop && !outcome->reach.trips;
}

Run run_kernel(Arena *arena, const Kernel *kernel, const Kernel *other, Given given, World *world) {
  const Kernel *guide = other ? other : kernel;
  defaults_choose(arena, guide, given, world);
  Run run = {world, .theirs = other ? run_once(arena, other, world) : (Outcome){0}};
  run.ours = run_once(arena, kernel, world);
  run.arguments = arguments_describe(arena, world, guide->signature);
  add_findings(arena, &run, &run.ours);
  if (other)
    add_findings(arena, &run, &run.theirs);
  run.comparison = other ? COMPARISON_INCONCLUSIVE : COMPARISON_NONE;
  if (run.ours.execution->is_stopped || (other && run.theirs.execution->is_stopped))
    return run;
  if (other)
    run.difference = outcomes_compare(arena, &run.ours, &run.theirs);
  if (run.difference.words)
    run.comparison = COMPARISON_DIFFERENT;
  else if (misses_loop(&run.ours) || misses_loop(&run.theirs))
    add_gap(arena, &run, "the run never reached the matrix loop, so it is no pass");
  else if (other && !run.ours.execution->stores.words.count)
    add_gap(arena, &run, "the run never reached a store, so there is nothing to compare");
  else if (other)
    run.comparison = COMPARISON_SAME;
  return run;
}

bool run_passes(const Run *run) {
  for (uint32_t i = 0; i < run->findings.count; i++)
    if (run->findings.items[i].severity == SEVERITY_ERROR)
      return false;
  return run->comparison != COMPARISON_DIFFERENT;
}
