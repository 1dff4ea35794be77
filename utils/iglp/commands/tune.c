#include "analysis/analyze.h"
#include "emit/compilation.h"
#include "load/assembly/assembly.h"
#include "utils/iglp/command.h"
#include "utils/iglp/jobs.h"
#include "utils/iglp/measure.h"
#include "utils/iglp/system.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { OWN_MEASURE, OWN_TIMEOUT };
enum { USUAL_TIMEOUT = 60, LONGEST_TIMEOUT = 86400 };
enum { WAYS_WITHOUT_STRATEGY = 3 }; // they come first
#define DEEP_EFFORT "16"

static const char inputs[] = ".ll .bc";

typedef struct Tuner {
  Invocation *invocation;
  Module *module;
  Request request;
  Tuning tuning;
  LIST(Compilation) compilations; // one for each way
} Tuner;

static void add_contender(Tuner *tuner, const char *name, const char *strategy,
                          const char *effort) {
  Invocation *invocation = tuner->invocation;
  Arena *arena = invocation->arena;
  Contender contender = {.name = name, .stock = !tuner->tuning.contenders.count};
  Options options = invocation->options;
  options.value[OPTION_STRATEGY] = strategy;
  options.value[OPTION_EFFORT] = effort;
  for (Option option = 0; !contender.stock && option < OPTION_COUNT; option++)
    if (options.value[option])
      APPEND(arena, &contender.flags,
             arena_format(arena, "-iglp-%s=%s", option_descriptions[option].name,
                          options.value[option]));
  APPEND(arena, &tuner->tuning.contenders, contender);
  APPEND(arena, &tuner->compilations,
         (Compilation){
             .options = options, .function = invocation->function, .stock = contender.stock});
}

// Stock LLVM is first: it can take longest, and of equal results the earliest wins.
static void add_contenders(Tuner *tuner) {
  const char *effort = tuner->invocation->options.value[OPTION_EFFORT];
  add_contender(tuner, "stock", NULL, NULL);
  add_contender(tuner, "hints", NULL, NULL);
  add_contender(tuner, "none", "none", NULL);
  for (uint32_t i = 0; strategy_by_number(i); i++)
    add_contender(tuner, strategy_by_number(i)->name, strategy_by_number(i)->name, NULL);
  add_contender(tuner, "auto", "auto", NULL);
  add_contender(tuner, "auto-deep", "auto", effort ? effort : DEEP_EFFORT);
}

static void add_resources(Resources *worst, const Resources *kernel) {
  for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
    int32_t old = worst->of[resource], new = kernel->of[resource];
    bool fewer_is_worse = resource == RESOURCE_WAVES && old;
    worst->of[resource] = fewer_is_worse ? MINIMUM(old, new) : MAXIMUM(old, new);
  }
}

static bool judge(const Tuner *tuner, const Compilation *compilation, Score *score) {
  Invocation *invocation = tuner->invocation;
  const Assembly *assembly =
      assembly_load(invocation->arena, "<assembly>", compilation->assembly, compilation->size,
                    tuner->module->cpu, invocation->diagnostics);
  if (assembly)
    assembly_place(invocation->arena, assembly);
  for (uint32_t i = 0; assembly && i < assembly->functions.count; i++) {
    const Function *function = assembly->functions.items[i];
    if (!command_selects(invocation, function->name))
      continue;
    Analysis analysis =
        analyze_function(invocation->arena, tuner->request.machine, function, false);
    const Stretch *hot = analysis.hot;
    if (!hot)
      continue;
    score->clocks += analysis_simd_clocks(&analysis, hot->timeline.clocks);
    score->matrix_clocks += analysis_simd_clocks(&analysis, hot->timeline.matrix_clocks);
  }
  for (uint32_t i = 0; i < compilation->functions.count; i++)
    if (compilation->functions.items[i].resources)
      add_resources(&score->resources, compilation->functions.items[i].resources);
  if (assembly && !score->clocks)
    command_fail(invocation, "expected a loop with matrix instructions to tune, found none");
  return score->clocks != 0;
}

// In a child process, on its own copy of the module. It writes the score, then the assembly.
static int compile(uint32_t contender, void *context) {
  const Tuner *tuner = context;
  Compilation *compilation = &tuner->compilations.items[contender];
  bool compiled = compilation_run(compilation, tuner->module);
  Score score = {.compile_seconds = (double)clock() / CLOCKS_PER_SEC};
  if (compiled && judge(tuner, compilation, &score))
    return system_write(STDOUT_FILENO, (const char *)&score, sizeof score) ||
           system_write(STDOUT_FILENO, compilation->assembly, compilation->size);
  const Diagnostics *diagnostics = tuner->invocation->diagnostics;
  const Diagnostic *first = diagnostics->list.items;
  while (first->severity != SEVERITY_ERROR)
    first++;
  system_write(STDERR_FILENO, first->message, strlen(first->message));
  return STATUS_ERROR;
}

static void compile_contenders(Tuner *tuner, uint32_t seconds) {
  Arena *arena = tuner->invocation->arena;
  Jobs jobs = {.activity = "compiled",
               .at_once = (uint32_t)MAXIMUM(sysconf(_SC_NPROCESSORS_ONLN), 1),
               .seconds = seconds,
               .work = compile,
               .context = tuner};
  for (uint32_t i = 0; i < tuner->tuning.contenders.count; i++)
    APPEND(arena, &jobs.list, (Job){.name = tuner->tuning.contenders.items[i].name});
  jobs_run(arena, &jobs);
  for (uint32_t i = 0; i < jobs.list.count; i++) {
    const Job *job = &jobs.list.items[i];
    Contender *contender = &tuner->tuning.contenders.items[i];
    contender->failure = job->failure;
    if (job->failure)
      continue;
    memcpy(&contender->score, job->output.bytes, sizeof(Score));
    contender->assembly = job->output.bytes + sizeof(Score);
    contender->size = job->output.length - sizeof(Score);
  }
}

static bool is_better(const Tuning *tuning, const Contender *contender, const Contender *best) {
  if (tuning->measured)
    return contender->time < best->time;
  if (contender->score.clocks != best->score.clocks)
    return contender->score.clocks < best->score.clocks;
  return contender->score.resources.of[RESOURCE_SCRATCH_BYTES] <
         best->score.resources.of[RESOURCE_SCRATCH_BYTES];
}

// What a wave is worth rests on the memory latency, which the code does not show. So unless there
// are real timings, the best has as many as can be had without a strategy.
static void choose_best(Tuning *tuning) {
  const Contender *contenders = tuning->contenders.items;
  int32_t fewest_waves = 0;
  for (uint32_t i = 0; !tuning->measured && i < WAYS_WITHOUT_STRATEGY; i++)
    fewest_waves = MAXIMUM(fewest_waves, contenders[i].score.resources.of[RESOURCE_WAVES]);
  for (const Contender *contender = contenders; contender < contenders + tuning->contenders.count;
       contender++)
    if (!contender->failure && contender->score.resources.of[RESOURCE_WAVES] >= fewest_waves &&
        (!tuning->best || is_better(tuning, contender, tuning->best)))
      tuning->best = contender;
}

static Status tune(Tuner *tuner, uint32_t seconds) {
  Invocation *invocation = tuner->invocation;
  Tuning *tuning = &tuner->tuning;
  *tuning = (Tuning){.input = invocation->input_path, .cpu = tuner->module->cpu};
  add_contenders(tuner);
  compile_contenders(tuner, seconds);
  const char *command = invocation->own[OWN_MEASURE];
  if (command && !measure_contenders(invocation->arena, tuning, command, invocation->diagnostics))
    return STATUS_ERROR;
  choose_best(tuning);
  if (!tuning->best)
    return command_fail(invocation, "every way failed: %s",
                        tuning->contenders.items[tuning->contenders.count - 1].failure);
  report_tuning(&invocation->report, tuning);
  command_output(invocation, invocation->output_path, tuning->best->assembly, tuning->best->size);
  return STATUS_DONE;
}

static Status run(Invocation *invocation) {
  InputKind kind = invocation->input.kind;
  if (kind != INPUT_IR && kind != INPUT_BITCODE)
    return command_fail(invocation, "expected one of %s, found %s", inputs, input_kind_name(kind));
  const char *timeout = invocation->own[OWN_TIMEOUT];
  char *end = NULL;
  long seconds = timeout ? strtol(timeout, &end, 10) : USUAL_TIMEOUT;
  if ((end && *end) || seconds < 1 || seconds > LONGEST_TIMEOUT)
    return command_fail(invocation, "timeout: expected seconds from 1 to %d, found '%s'",
                        LONGEST_TIMEOUT, timeout);
  Tuner tuner = {.invocation = invocation};
  tuner.module = command_load_module(invocation, &tuner.request);
  if (!tuner.module)
    return STATUS_ERROR;
  Status status = machine_find(tuner.module->cpu)
                      ? tune(&tuner, (uint32_t)seconds)
                      : command_fail(invocation, "expected code for an AMD GPU, found code for %s",
                                     tuner.module->cpu);
  module_dispose(tuner.module);
  return status;
}

const Command tune_command = {
    .name = "tune",
    .summary = "Compile under every strategy and stock LLVM, and keep the best final assembly",
    .inputs = inputs,
    .examples = "  iglp tune kernel.ll -o kernel.s\n"
                "  iglp tune kernel.ll --effort 100 --timeout 600\n"
                "  iglp tune kernel.ll --measure './time-kernel \"$1\" --size 4096'\n",
    .output_help = "write the best assembly",
    .formats = 1 << FORMAT_JSON,
    .options = LAUNCH_OPTIONS | 1 << OPTION_MACHINE | 1 << OPTION_EFFORT,
    .own_options = {[OWN_MEASURE] = {"measure", "COMMAND",
                                     "rank by the time that this prints for the assembly file $1"},
                    [OWN_TIMEOUT] = {"timeout", "SECONDS",
                                     "give up on a compile after this much CPU time (60)"}},
    .run = run,
};
