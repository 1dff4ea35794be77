#include "driver/request.h"

#include "machine/cu/cu.h"
#include "machine/gpu.h"
#include "machine/targets/file.h"
#include "support/file.h"
#include "support/text.h"

#include <stdlib.h>

enum { MOST_EFFORT = 1000 };

const OptionDescription option_descriptions[OPTION_COUNT] = {
    [OPTION_STRATEGY] =
        {"strategy", "NAME",
         "auto, none, small-gemm (0), single-wave (1), exp-interleave (2) or exp-simple (3)"},
    [OPTION_PIPELINE] = {"pipeline", "TEXT", "the order to ask for, in the pipeline language"},
    [OPTION_PIPELINE_FILE] = {"pipeline-file", "FILE", "the same, from a file"},
    [OPTION_SOLVER] = {"solver", "NAME", "balanced (the default), greedy or exact"},
    [OPTION_MACHINE] = {"machine", "FILE", "a machine model, or changes to the built-in one"},
    [OPTION_EFFORT] = {"effort", "N", "search N times as long (1 to 1000)"},
    [OPTION_STRICT] = {"strict", NULL, "fail if a hint is not met"},
    [OPTION_FORCE_PIPELINE] = {"force-pipeline", NULL, "keep a pipeline even where it spills"},
    [OPTION_KEEP_ACCUMULATORS] = {"keep-accumulators", NULL,
                                  "only reorder: move no value to AGPRs, join no chains, sink no "
                                  "instruction, and rotate no loop"},
    [OPTION_NO_ROTATION] = {"no-rotation", NULL, "move no work into a loop's next trip"},
    [OPTION_WAVES] = {"waves", "N", "waves on a CU (default: as many as the kernel gets)"},
    [OPTION_WORKGROUP_SIZE] = {"workgroup-size", "THREADS",
                               "of the launch (default: what the kernel declares)"},
    [OPTION_LDS] = {"lds", "BYTES", "that a workgroup takes, dynamic LDS included"},
};

static const char *const solver_names[] = {
    [SOLVER_BALANCED] = "balanced", [SOLVER_GREEDY] = "greedy", [SOLVER_EXACT] = "exact"};

const char *solver_name(Solver solver) { return solver_names[solver]; }

bool option_is_on(const char *value) {
  return value && strcmp(value, "false") != 0 && strcmp(value, "0") != 0;
}

bool options_spare_registers(const Options *options) {
  const char *solver = options->value[OPTION_SOLVER];
  return !option_is_on(options->value[OPTION_FORCE_PIPELINE]) &&
         (!solver || strcmp(solver, solver_names[SOLVER_BALANCED]) == 0);
}

static bool refuse(Diagnostics *diagnostics, Option option, const char *expected,
                   const char *found) {
  return diagnose(diagnostics, SEVERITY_ERROR, (Location){0}, "%s: expected %s, found '%s'",
                  option_descriptions[option].name, expected, found);
}

static bool parse_strategy(const char *name, Request *request, Diagnostics *diagnostics) {
  bool numbered = name[0] >= '0' && name[0] <= '9' && !name[1];
  request->strategy =
      numbered ? strategy_by_number((uint32_t)(name[0] - '0')) : strategy_by_name(name);
  if (request->strategy)
    request->choice = CHOICE_STRATEGY;
  else if (strcmp(name, "auto") == 0)
    request->choice = CHOICE_AUTO;
  else if (strcmp(name, "none") == 0)
    request->choice = CHOICE_NONE;
  else
    return refuse(diagnostics, OPTION_STRATEGY, option_descriptions[OPTION_STRATEGY].help, name);
  return true;
}

static bool parse_choice(Arena *arena, const Options *options, Request *request,
                         Diagnostics *diagnostics) {
  const char *strategy = options->value[OPTION_STRATEGY];
  const char *source = options->value[OPTION_PIPELINE];
  const char *path = options->value[OPTION_PIPELINE_FILE];
  if (!!strategy + !!source + !!path > 1)
    return diagnose(diagnostics, SEVERITY_ERROR, (Location){0},
                    "give only one of strategy, pipeline and pipeline-file");
  if (strategy)
    return parse_strategy(strategy, request, diagnostics);
  if (!source && !path)
    return true;
  size_t length = source ? strlen(source) : 0;
  source = path ? file_read(arena, path, &length, diagnostics) : source;
  if (!source)
    return false;
  request->choice = CHOICE_PIPELINE;
  request->pipeline =
      language_parse(arena, source, length, path ? path : "<pipeline>", diagnostics);
  return request->pipeline != NULL;
}

static bool parse_solver(const char *name, Request *request, Diagnostics *diagnostics) {
  for (Solver solver = 0; solver < COUNT_OF(solver_names); solver++) {
    request->solver = solver;
    if (!name || strcmp(name, solver_names[solver]) == 0)
      return true;
  }
  return refuse(diagnostics, OPTION_SOLVER, "balanced, greedy or exact", name);
}

// Leaves `*number` as it is if the option is not given.
static bool parse_number(const Options *options, Option option, uint32_t least, uint32_t most,
                         uint32_t *number, Diagnostics *diagnostics) {
  const char *text = options->value[option];
  if (!text)
    return true;
  char *end;
  long long value = strtoll(text, &end, 10);
  if (end == text || *end || value < least || value > most)
    return refuse(diagnostics, option,
                  arena_format(diagnostics->arena, "a whole number from %u to %u", least, most),
                  text);
  *number = (uint32_t)value;
  return true;
}

static bool parse_launch(Arena *arena, const Options *options, Request *request,
                         Diagnostics *diagnostics) {
  const char *lds = options->value[OPTION_LDS];
  if (!request->machine ||
      (!options->value[OPTION_WAVES] && !options->value[OPTION_WORKGROUP_SIZE] && !lds))
    return true;
  if (!request->machine->kind->has_waves)
    return diagnose(diagnostics, SEVERITY_ERROR, (Location){0},
                    "waves, workgroup-size and lds are for GPUs only");
  GpuFigures *gpu = gpu_amend(arena, &request->machine);
  GivenLaunch *given = &gpu->given;
  given->has_lds = lds != NULL;
  return parse_number(options, OPTION_WAVES, 1, LIMIT_WAVES, &given->waves, diagnostics) &&
         parse_number(options, OPTION_WORKGROUP_SIZE, 1, LARGEST_WORKGROUP, &given->workgroup_size,
                      diagnostics) &&
         parse_number(options, OPTION_LDS, 0, gpu->registers.lds_bytes, &given->lds_bytes,
                      diagnostics);
}

static bool parse_machine(Arena *arena, const char *path, const char *cpu, Request *request,
                          Diagnostics *diagnostics) {
  if (!path)
    return true;
  size_t length;
  const char *source = file_read(arena, path, &length, diagnostics);
  request->machine =
      source ? machine_file_read(arena, file_name(path), source, length, cpu, diagnostics) : NULL;
  return request->machine != NULL;
}

bool request_parse(Arena *arena, const Options *options, const char *cpu, Request *request,
                   Diagnostics *diagnostics) {
  *request = (Request){
      .machine = cpu ? machine_find(cpu) : NULL,
      .effort = 1,
      .strict = option_is_on(options->value[OPTION_STRICT]),
      .force_pipeline = option_is_on(options->value[OPTION_FORCE_PIPELINE]),
      .keep_accumulators = option_is_on(options->value[OPTION_KEEP_ACCUMULATORS]),
      .no_rotation = option_is_on(options->value[OPTION_NO_ROTATION]),
  };
  return parse_machine(arena, options->value[OPTION_MACHINE], cpu, request, diagnostics) &&
         parse_choice(arena, options, request, diagnostics) &&
         parse_solver(options->value[OPTION_SOLVER], request, diagnostics) &&
         parse_number(options, OPTION_EFFORT, 1, MOST_EFFORT, &request->effort, diagnostics) &&
         parse_launch(arena, options, request, diagnostics);
}

static bool is_choice(Option option) {
  return option == OPTION_STRATEGY || option == OPTION_PIPELINE || option == OPTION_PIPELINE_FILE;
}

Options options_override(Options general, Options particular) {
  bool chooses = false;
  for (Option option = 0; option < OPTION_COUNT; option++)
    chooses |= is_choice(option) && particular.value[option];
  for (Option option = 0; option < OPTION_COUNT; option++)
    if (particular.value[option] || (chooses && is_choice(option)))
      general.value[option] = particular.value[option];
  return general;
}
