#include "report/run/run.h"
#include "report/name.h"
#include "support/limits.h"
#include "utils/iglp/assembly_input.h"

#include <ctype.h>
#include <stdlib.h>

enum { OWN_AGAINST, OWN_VALUES_ONLY, OWN_ARG, OWN_SHAPE, OWN_WORKGROUP_ID };

extern const Command run_command;

typedef struct Loaded {
  const Machine *machine;
  Program *program;
} Loaded;

// The program is NULL after an error.
static Loaded load(Invocation *invocation, const Input *input) {
  Input compiled;
  Request request;
  if (module_reads(input->kind)) {
    Module *module = command_load_other_module(invocation, input, &request);
    if (!module)
      return (Loaded){0};
    bool is_compiled = command_compile(invocation, module, &compiled);
    module_dispose(module);
    if (!is_compiled)
      return (Loaded){0};
    input = &compiled;
  }
  if (!assembly_reads(input->kind)) {
    diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = input->name},
             "expected assembly, an object or LLVM IR, found %s", input_kind_name(input->kind));
    return (Loaded){0};
  }
  const Assembly *assembly = command_load_assembly(invocation, input, &request);
  const Image *image =
      assembly ? assembly_image(invocation->arena, assembly, invocation->diagnostics) : NULL;
  if (!image)
    return (Loaded){0};
  assembly_find_lines(invocation->arena, assembly);
  return (Loaded){request.machine,
                  program_create(invocation->arena, image, request.machine->wait_encoding,
                                 assembly->wave_size)};
}

// Reads "X", "X,Y" or "X,Y,Z". The numbers that are left out are `least`.
static bool read_triple(Invocation *invocation, int option, uint32_t least, uint32_t *numbers) {
  const char *text = invocation->own[option], *at = text;
  uint64_t product = 1;
  for (uint32_t i = 0; i < 3; i++) {
    char *end = (char *)at;
    bool is_there = i ? *at == ',' && isdigit((unsigned char)at[1]) : isdigit((unsigned char)*at);
    unsigned long long number = is_there ? strtoull(at + !!i, &end, 10) : least;
    numbers[i] = (uint32_t)number;
    product *= number <= UINT16_MAX ? MAXIMUM(number, 1U - least) : 0;
    at = end;
  }
  if (*text && !*at && product && (!least || product <= LIMIT_RUN_THREADS))
    return true;
  return diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){0},
                  "--%s: expected X, X,Y or X,Y,Z, %s %d, found '%s'",
                  run_command.own_options[option].name,
                  least ? "whose product is from 1 to" : "each from 0 to",
                  least ? LIMIT_RUN_THREADS : UINT16_MAX, text);
}

// NULL after an error.
static World *given_world(Invocation *invocation, const Kernel *kernel) {
  World *world = world_create(invocation->arena);
  if ((invocation->own[OWN_SHAPE] && !read_triple(invocation, OWN_SHAPE, 1, world->shape)) ||
      (invocation->own[OWN_WORKGROUP_ID] &&
       !read_triple(invocation, OWN_WORKGROUP_ID, 0, world->workgroup_id)))
    return NULL;
  kernel_declare(kernel, world);
  for (uint32_t i = 0; i < invocation->repeated.count; i++) {
    const char *text = invocation->repeated.items[i];
    const char *expected = argument_set(world, kernel->signature, text);
    if (expected) {
      command_fail(invocation, "--arg: expected %s for %s, found '%s'", expected,
                   kernel->routine->function->name, text);
      return NULL;
    }
  }
  return world;
}

// The kernels, or in a file that declares none, all the functions.
static IndexList runnable(Invocation *invocation, const FunctionList *functions) {
  IndexList chosen = {0};
  for (int pass = 0; pass < 2 && !chosen.count; pass++)
    for (uint32_t i = 0; i < functions->count; i++)
      if (command_selects(invocation, functions->items[i]->name) &&
          (pass || functions->items[i]->is_kernel))
        APPEND(invocation->arena, &chosen, i);
  return chosen;
}

// Where each file has one kernel, their names need not agree. NONE after an error.
static uint32_t counterpart(Invocation *invocation, const Function *function, bool is_alone,
                            const Image *other) {
  IndexList candidates = runnable(invocation, &other->functions);
  for (uint32_t i = 0; i < candidates.count; i++)
    if (strcmp(other->functions.items[candidates.items[i]]->name, function->name) == 0 ||
        (is_alone && candidates.count == 1))
      return candidates.items[i];
  diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = other->path},
           "there is no kernel named '%s'; pick one with --function",
           name_short(invocation->arena, function->name));
  return NONE;
}

// The program is NULL if there is no --against, and after an error.
static Loaded load_other(Invocation *invocation, const Loaded *own) {
  Input input;
  const char *path = invocation->own[OWN_AGAINST];
  if (!path || !input_read(invocation->arena, path, &input, invocation->diagnostics))
    return (Loaded){0};
  Loaded other = load(invocation, &input);
  if (other.program && strcmp(other.machine->cpu, own->machine->cpu) != 0)
    diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = input.name},
             "expected code for %s, as in %s, found %s", own->machine->cpu, invocation->input.name,
             other.machine->cpu);
  return other;
}

static const Kernel *kernel_of(Arena *arena, const Loaded *loaded, uint32_t function) {
  Kernel kernel = kernel_find(loaded->machine, loaded->program, function);
  return COPY(arena, Kernel, &kernel, 1);
}

static Status run(Invocation *invocation) {
  Arena *arena = invocation->arena;
  Loaded own = load(invocation, &invocation->input);
  Loaded other = own.program ? load_other(invocation, &own) : (Loaded){0};
  if (!own.program || invocation->diagnostics->error_count)
    return STATUS_ERROR;
  IndexList chosen = runnable(invocation, &own.program->image->functions);
  Given given = {invocation->own[OWN_SHAPE], invocation->own[OWN_WORKGROUP_ID]};
  RunList runs = {0};
  bool passes = true;
  for (uint32_t i = 0; i < chosen.count; i++) {
    const Kernel *kernel = kernel_of(arena, &own, chosen.items[i]), *match = NULL;
    if (other.program) {
      uint32_t index = counterpart(invocation, kernel->routine->function, chosen.count == 1,
                                   other.program->image);
      if (index == NONE)
        return STATUS_ERROR;
      match = kernel_of(arena, &other, index);
    }
    World *world = given_world(invocation, match ? match : kernel);
    if (!world)
      return STATUS_ERROR;
    APPEND(arena, &runs,
           run_kernel(arena, kernel, match, given, world, invocation->own[OWN_VALUES_ONLY]));
    passes &= run_passes(&runs.items[i]);
  }
  (invocation->report.format == FORMAT_JSON ? report_runs_json
                                            : report_runs_text)(&invocation->report, runs);
  return passes ? STATUS_DONE : STATUS_FINDING;
}

const Command run_command = {
    .name = "run",
    .summary = "Execute a workgroup, to find wrong results, races and bank conflicts",
    .inputs = ".s .o .hsaco .ll .bc .mir",
    .examples = "  iglp run kernel.s\n"
                "  iglp run edited.s --against kernel.s\n"
                "  iglp run kernel.hsaco --arg 5=512 --arg 6=0.125 --shape 128,2\n",
    .formats = 1 << FORMAT_JSON,
    .options = 1 << OPTION_WORKGROUP_SIZE | 1 << OPTION_LDS,
    .own_options =
        {[OWN_AGAINST] = {"against", "OTHER", "also run OTHER, and compare all that the two store"},
         [OWN_VALUES_ONLY] = {"values-only", NULL, "accept other arithmetic, if its values agree"},
         [OWN_ARG] = {"arg", "N=VALUE", "set argument N, counted from 0; may be repeated"},
         [OWN_SHAPE] = {"shape", "X,Y,Z", "the threads of a workgroup in each dimension"},
         [OWN_WORKGROUP_ID] = {"workgroup-id", "X,Y,Z", "the workgroup to run"}},
    .repeats = 1 << OWN_ARG,
    .run = run,
};
