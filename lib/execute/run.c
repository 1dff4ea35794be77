#include "execute/run.h"

#include "execute/execute.h"
#include "support/limits.h"

static RunOutcome run_once(Arena *arena, const Kernel *kernel, World *world, uint32_t most_steps) {
  Execution *execution = kernel_start(arena, kernel, world, !world->is_wild);
  execute(execution, most_steps, NULL);
  return execution_outcome(execution, kernel);
}

// The other kernel's faults are not ours, but one that stops it leaves nothing to compare. What is
// only a warning is an error where the other kernel is free of it.
static void add_findings(Arena *arena, Run *run, const RunOutcome *outcome) {
  const Execution *execution = outcome->execution, *other = run->theirs.execution;
  for (uint32_t i = 0; i < execution->findings.count; i++) {
    Finding finding = execution->findings.items[i];
    bool has_stopped_it = execution->is_stopped && i + 1 == execution->findings.count;
    if (execution == other && !has_stopped_it)
      finding.severity = SEVERITY_WARNING;
    else if (other && !other->findings.count)
      finding.severity = SEVERITY_ERROR;
    APPEND(arena, &run->findings, finding);
  }
}

// `theirs` has run already, unless it is empty.
static Run run_beside(Arena *arena, const Kernel *kernel, RunOutcome theirs, World *world) {
  Run run = {world, .ours = run_once(arena, kernel, world, LIMIT_RUN_STEPS), .theirs = theirs};
  run.arguments =
      arguments_describe(arena, world, (theirs.kernel ? theirs.kernel : kernel)->signature);
  add_findings(arena, &run, &run.ours);
  if (!theirs.execution)
    return run;
  add_findings(arena, &run, &run.theirs);
  run.comparison = COMPARISON_INCONCLUSIVE;
  if (run.ours.execution->is_stopped || theirs.execution->is_stopped)
    return run;
  run.difference = outcomes_compare(arena, &run.ours, &run.theirs);
  run.comparison = run.difference.words ? COMPARISON_DIFFERENT : COMPARISON_SAME;
  return run;
}

// Runs both in a world like the first, and returns that run if only ours fails there. Such a world
// may lead a kernel out of bounds or into an endless loop, which shows nothing.
static Run run_again(Arena *arena, const Run *first, uint32_t scale, bool is_wild) {
  enum { MOST_GROWTH = 4 }; // of the steps, as other branches are taken
  World *world = COPY(arena, World, first->world, 1);
  world->scale = scale;
  world->is_wild = is_wild;
  uint32_t steps = MINIMUM(MOST_GROWTH * first->theirs.execution->steps, LIMIT_RUN_STEPS);
  RunOutcome theirs = run_once(arena, first->theirs.kernel, world, steps);
  if (theirs.execution->is_stopped ||
      execution_errors(theirs.execution) > execution_errors(first->theirs.execution))
    return *first;
  Run run = run_beside(arena, first->ours.kernel, theirs, world);
  if (is_wild)
    run.ours.lds = first->ours.lds;
  bool is_worse = run.comparison != COMPARISON_SAME || (run_passes(first) && !run_passes(&run));
  return is_worse ? run : *first;
}

static void add_gap(Arena *arena, Run *run, const char *message) {
  APPEND(arena, &run->findings,
         (Finding){FINDING_UNREACHED, SEVERITY_ERROR, .message = message,
                   .mend = "give the arguments that lead there with --arg"});
  run->comparison = run->comparison ? COMPARISON_INCONCLUSIVE : COMPARISON_NONE;
}

// If one of two equal kernels ran its loop, the other did that work too, as in a peeled trip.
static bool misses_loop(const Run *run) {
  return (run->ours.reach.has_matrix_loop || run->theirs.reach.has_matrix_loop) &&
         !run->ours.reach.trips && !run->theirs.reach.trips;
}

Run run_kernel(Arena *arena, const Kernel *kernel, const Kernel *other, Given given, World *world,
               bool values_only) {
  defaults_choose(arena, other ? other : kernel, given, world);
  Run run =
      run_beside(arena, kernel,
                 other ? run_once(arena, other, world, LIMIT_RUN_STEPS) : (RunOutcome){0}, world);
  if (run.comparison == COMPARISON_SAME && !values_only)
    run = run_again(arena, &run, world->scale, true);
  // Short loops take other ways through a prologue and an epilogue.
  const uint32_t scales[] = {world->scale / 4, 0};
  for (size_t i = 0; i < COUNT_OF(scales) && world_has_open_bound(world); i++)
    if (run.comparison == COMPARISON_SAME && run.world == world)
      run = run_again(arena, &run, scales[i], false);
  if (run.world != world || run.ours.execution->is_stopped || run.comparison > COMPARISON_SAME)
    return run;
  bool has_compared = other && run.ours.execution->stores.words.count;
  if (misses_loop(&run))
    add_gap(arena, &run,
            arena_format(arena, "%sthe run never reached the matrix loop, so it is no pass",
                         has_compared ? "the stores agree, but " : ""));
  else if (other && !has_compared)
    add_gap(arena, &run, "the run never reached a store, so there is nothing to compare");
  return run;
}

bool run_passes(const Run *run) {
  for (uint32_t i = 0; i < run->findings.count; i++)
    if (run->findings.items[i].severity == SEVERITY_ERROR)
      return false;
  return run->comparison != COMPARISON_DIFFERENT;
}
