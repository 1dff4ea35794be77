#include "report/check.h"
#include "support/names.h"
#include "utils/iglp/assembly_input.h"

enum { OWN_AGAINST, OWN_EXCESS, OWN_CAUTIOUS };

// NULL after an error.
static const Assembly *load_original(Invocation *invocation, const Assembly *changed) {
  Input input;
  if (!input_read(invocation->arena, invocation->own[OWN_AGAINST], &input, invocation->diagnostics))
    return NULL;
  Location file = {.file = input.name};
  if (!assembly_reads(input.kind)) {
    diagnose(invocation->diagnostics, SEVERITY_ERROR, file,
             "expected assembly or an object, found %s; compile it first",
             input_kind_name(input.kind));
    return NULL;
  }
  Request request;
  const Assembly *original = command_load_assembly(invocation, &input, &request);
  if (!original || strcmp(original->cpu, changed->cpu) == 0)
    return original;
  diagnose(invocation->diagnostics, SEVERITY_ERROR, file,
           "expected code for %s, as in %s, found %s", changed->cpu, changed->path, original->cpu);
  return NULL;
}

// --mcpu overrides what the files declare, but two files that declare other targets still differ.
static DifferenceList find_differences(Invocation *invocation, const Machine *machine,
                                       const Assembly *original, const Assembly *changed) {
  Arena *arena = invocation->arena;
  Diagnostics complaints = {.arena = arena};
  Difference whole = {.function = NONE};
  const char *was = original->declared_target, *is = changed->declared_target;
  const Image *old = assembly_image(arena, original, &complaints);
  const Image *new = old ? assembly_image(arena, changed, &complaints) : NULL;
  if (was && is && strcmp(was, is) != 0) {
    whole.message = arena_format(arena, "it is for %s, and %s for %s", is, original->path, was);
    whole.is_proved = true;
  } else if (new) {
    return equivalence_compare(arena, machine, old, new, invocation->function);
  } else {
    whole.message = arena_format(arena, "the files cannot be assembled: %s",
                                 diagnostic_format(arena, &complaints.list.items[0]));
  }
  return (DifferenceList){COPY(arena, Difference, &whole, 1), 1, 1};
}

// `places` has each function's index in the checkup. What concerns the whole file goes with the
// first.
static void add_differences(Arena *arena, Checkup *checkup, const uint32_t *places,
                            DifferenceList differences) {
  for (uint32_t i = 0; i < differences.count; i++) {
    Difference difference = differences.items[i];
    uint32_t place = difference.function == NONE ? 0 : places[difference.function];
    if (difference.lost) {
      place = checkup->functions.count;
      APPEND(arena, &checkup->functions, (CheckedFunction){.function = difference.lost});
    }
    APPEND(arena, &checkup->functions.items[place].differences, difference);
  }
}

static uint32_t grading(const Assembly *assembly) {
  return CHECK_GRADED | (strstr(assembly->target_id, ":xnack+") ? CHECK_XNACK_ON : 0);
}

// An edit may keep the original's breaches of LLVM's rules, but may not add one.
static void raise_new_warnings(Arena *arena, const Machine *machine, const Checkup *checkup,
                               const Assembly *original) {
  Names indices = {.arena = arena};
  for (uint32_t i = 0; i < original->functions.count; i++)
    names_set(&indices, original->functions.items[i]->name, i);
  for (uint32_t i = 0; i < checkup->functions.count; i++) {
    const CheckedFunction *checked = &checkup->functions.items[i];
    uint32_t index = names_find(&indices, checked->function->name);
    if (index != NONE && findings_count(checked->findings, SEVERITY_WARNING))
      findings_raise_new(
          arena, checked->findings,
          check_function(arena, machine, original->functions.items[index], grading(original)));
  }
}

static Status run(Invocation *invocation) {
  Arena *arena = invocation->arena;
  const Input *input = &invocation->input;
  if (!assembly_reads(input->kind))
    return command_fail(invocation, "expected assembly or an object, found %s; compile it first",
                        input_kind_name(input->kind));
  Request request;
  const Assembly *assembly = command_load_assembly(invocation, input, &request);
  if (!assembly)
    return STATUS_ERROR;
  uint32_t options = (invocation->own[OWN_EXCESS] ? CHECK_EXCESS : 0) |
                     (invocation->own[OWN_CAUTIOUS] ? CHECK_CAUTIOUS : 0) | grading(assembly);
  uint32_t count = assembly->functions.count, *places = NEW(arena, uint32_t, count);
  Checkup checkup = {.input = input->name,
                     .cpu = assembly->cpu,
                     .functions = {NEW(arena, CheckedFunction, count), 0, count}};
  for (uint32_t i = 0; i < count; i++) {
    const Function *function = assembly->functions.items[i];
    if (!command_selects(invocation, function->name))
      continue;
    FindingList findings = check_function(arena, request.machine, function, options);
    places[i] = checkup.functions.count;
    APPEND(arena, &checkup.functions, (CheckedFunction){function, .findings = findings});
  }
  if (invocation->own[OWN_AGAINST]) {
    const Assembly *original = load_original(invocation, assembly);
    if (!original)
      return STATUS_ERROR;
    checkup.against = original->path;
    raise_new_warnings(arena, request.machine, &checkup, original);
    add_differences(arena, &checkup, places,
                    find_differences(invocation, request.machine, original, assembly));
  }
  report_check(&invocation->report, &checkup);
  return checkup_count(&checkup, SEVERITY_ERROR) ? STATUS_FINDING : STATUS_DONE;
}

const Command check_command = {
    .name = "check",
    .summary = "Find missing wait states, and missing or weak waits",
    .inputs = ".s .o .hsaco",
    .examples = "  iglp check kernel.s\n"
                "  iglp check edited.s --against kernel.s\n"
                "  iglp check snippet.s --mcpu gfx942 --excess\n",
    .formats = 1 << FORMAT_JSON,
    .own_options = {[OWN_AGAINST] = {"against", "ORIGINAL",
                                     "also prove that the input does what ORIGINAL does"},
                    [OWN_EXCESS] = {"excess", NULL,
                                    "also list the nops and waits that are stronger than needed"},
                    [OWN_CAUTIOUS] = {"cautious", NULL,
                                      "apply the rules of every source, as errors"}},
    .run = run,
};
