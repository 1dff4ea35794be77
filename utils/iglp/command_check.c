#include "assembly_input.h"
#include "report/check.h"

enum { OWN_EXCESS, OWN_CAUTIOUS };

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
    if (!command_selects(invocation, function))
      continue;
    FindingList findings = check_function(arena, request.machine, function, options);
    APPEND(arena, &checkup.functions, (CheckedFunction){function, findings});
  }
  report_check(&invocation->report, &checkup);
  return checkup_count(&checkup, SEVERITY_ERROR) ? STATUS_FINDING : STATUS_DONE;
}

const Command check_command = {
    .name = "check",
    .summary = "Find missing wait states, and missing or weak waits",
    .inputs = ".s .o .hsaco",
    .examples = "  iglp check kernel.s\n"
                "  iglp check snippet.s --mcpu gfx942 --excess\n",
    .formats = 1 << FORMAT_JSON,
    .own_options = {[OWN_EXCESS] = {"excess", NULL,
                                    "also list the nops and waits that are stronger than needed"},
                    [OWN_CAUTIOUS] = {"cautious", NULL,
                                      "also apply the rules that LLVM 22 does without"}},
    .run = run,
};
