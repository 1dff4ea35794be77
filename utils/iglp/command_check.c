#include "assembly_input.h"
#include "report/check.h"
#include "support/names.h"
#include "verify/equivalence.h"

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

static void add_difference(Arena *arena, CheckedFunction *checked, const Instruction *instruction,
                           const char *message) {
  APPEND(arena, &checked->findings,
         (Finding){.kind = FINDING_DIFFERENCE,
                   .severity = SEVERITY_ERROR,
                   .instruction = instruction,
                   .message = message});
}

// Functions pair off by name, and those of one name in their order.
static void compare(Invocation *invocation, Checkup *checkup, const Assembly *changed,
                    const Assembly *original, WaitEncoding encoding) {
  Arena *arena = invocation->arena;
  const FunctionList *functions = &original->functions;
  Names unpaired = {.arena = arena};
  uint32_t *namesakes = NEW(arena, uint32_t, functions->count);
  for (uint32_t i = functions->count; i-- > 0;) {
    namesakes[i] = names_find(&unpaired, functions->items[i]->name);
    names_set(&unpaired, functions->items[i]->name, i);
  }
  for (uint32_t i = 0; i < checkup->functions.count; i++) {
    CheckedFunction *checked = &checkup->functions.items[i];
    uint32_t index = names_find(&unpaired, checked->function->name);
    if (index == NONE) {
      add_difference(arena, checked, NULL,
                     arena_format(arena, "%s has no such function", original->path));
      continue;
    }
    names_set(&unpaired, checked->function->name, namesakes[index]);
    DifferenceList differences =
        equivalence_compare(arena, encoding, functions->items[index], checked->function);
    for (uint32_t k = 0; k < differences.count; k++)
      add_difference(arena, checked, differences.items[k].instruction,
                     differences.items[k].message);
  }
  for (uint32_t i = 0; i < functions->count; i++) {
    const Function *function = functions->items[i];
    if (names_find(&unpaired, function->name) > i || !command_selects(invocation, function->name))
      continue;
    CheckedFunction lost = {.function = function};
    add_difference(arena, &lost, NULL,
                   arena_format(arena, "%s has no such function", changed->path));
    APPEND(arena, &checkup->functions, lost);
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
                     (invocation->own[OWN_CAUTIOUS] ? CHECK_CAUTIOUS : 0);
  Checkup checkup = {.input = input->name, .cpu = assembly->cpu};
  for (uint32_t i = 0; i < assembly->functions.count; i++) {
    const Function *function = assembly->functions.items[i];
    if (!command_selects(invocation, function->name))
      continue;
    FindingList findings = check_function(arena, request.machine, function, options);
    APPEND(arena, &checkup.functions, (CheckedFunction){function, findings});
  }
  if (invocation->own[OWN_AGAINST]) {
    const Assembly *original = load_original(invocation, assembly);
    if (!original)
      return STATUS_ERROR;
    checkup.against = original->path;
    compare(invocation, &checkup, assembly, original, request.machine->wait_encoding);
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
                                      "also apply the rules that LLVM 22 does without"}},
    .run = run,
};
