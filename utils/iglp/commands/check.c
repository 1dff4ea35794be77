#include "report/check/check.h"
#include "load/baseline.h"
#include "support/file.h"
#include "utils/iglp/assembly_input.h"

enum { OWN_AGAINST, OWN_EXCESS, OWN_CAUTIOUS, OWN_IGNORE, OWN_BASELINE, OWN_ALL };

typedef struct Checker {
  Invocation *invocation;
  Names ignored;
  Baseline *baseline; // or NULL
  Checkup checkup;
} Checker;

static bool is_final_code(Invocation *invocation, const Input *input) {
  return assembly_reads(input->kind) ||
         diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = input->name},
                  "expected assembly or an object, found %s; compile it first",
                  input_kind_name(input->kind));
}

// NULL after an error.
static const Assembly *load_original(Invocation *invocation, const Assembly *changed) {
  Input input;
  if (!input_read(invocation->arena, invocation->own[OWN_AGAINST], &input,
                  invocation->diagnostics) ||
      !is_final_code(invocation, &input))
    return NULL;
  Request request;
  const Assembly *original = command_load_assembly(invocation, &input, &request);
  if (!original || strcmp(original->cpu, changed->cpu) == 0)
    return original;
  diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = input.name},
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

static bool read_options(Checker *checker) {
  Invocation *invocation = checker->invocation;
  Arena *arena = invocation->arena;
  for (uint32_t i = 0; i < invocation->repeated.count; i++)
    for (const char *rest = invocation->repeated.items[i]; rest; rest = strchr(rest, ',')) {
      rest += *rest == ',';
      const char *rule = arena_string(arena, rest, strcspn(rest, ","));
      if (!finding_rule_exists(rule))
        return diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){0},
                        "--ignore: expected a rule such as G26, or 'unmodelled', found '%s'", rule);
      names_set(&checker->ignored, rule, 0);
    }
  const char *path = invocation->own[OWN_BASELINE];
  size_t length = 0;
  const char *text = path ? file_read(arena, path, &length, invocation->diagnostics) : NULL;
  if (text)
    checker->baseline =
        baseline_read(arena, file_name(path), text, length, invocation->diagnostics);
  return !path || checker->baseline;
}

// An edit may keep the original's breaches of LLVM's rules, but may not add one. Nor can an option
// hide what it has added.
static void sift(Checker *checker, CheckedFunction *checked, const FindingList *original) {
  Arena *arena = checker->invocation->arena;
  FindingList *findings = &checked->findings;
  const bool *is_new = original ? findings_raise_new(arena, *findings, *original) : NULL;
  const bool *known = checker->baseline ? baseline_match(arena, checker->baseline,
                                                         checked->function->name, *findings)
                                        : NULL;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < findings->count; i++) {
    bool may_hide = !is_new || !is_new[i];
    if (may_hide && names_find(&checker->ignored, finding_rule(&findings->items[i])) != NONE)
      checker->checkup.ignored++;
    else if (may_hide && known && known[i])
      checker->checkup.known++;
    else
      findings->items[kept++] = findings->items[i];
  }
  findings->count = kept;
}

// By function. Those that --function leaves out have only what a selected caller causes.
static FindingList *check_assembly(Invocation *invocation, const Machine *machine,
                                   const Assembly *assembly, uint32_t options) {
  bool *selected = NEW(invocation->arena, bool, assembly->functions.count);
  for (uint32_t i = 0; i < assembly->functions.count; i++)
    selected[i] = command_selects(invocation, assembly->functions.items[i]->name);
  return check_with_calls(invocation->arena, machine, assembly->functions, selected,
                          options | check_grading(assembly));
}

// False after an error.
static bool add_assembly(Checker *checker, const Assembly *assembly) {
  Invocation *invocation = checker->invocation;
  Arena *arena = invocation->arena;
  Checkup *checkup = &checker->checkup;
  Request request;
  if (!command_request_for(invocation, assembly, &request))
    return false;
  const Assembly *original =
      invocation->own[OWN_AGAINST] ? load_original(invocation, assembly) : NULL;
  if (invocation->own[OWN_AGAINST] && !original)
    return false;
  uint32_t cautious = invocation->own[OWN_CAUTIOUS] ? CHECK_CAUTIOUS : 0;
  FindingList *findings =
      check_assembly(invocation, request.machine, assembly,
                     cautious | (invocation->own[OWN_EXCESS] ? CHECK_EXCESS : 0));
  for (uint32_t i = 0; i < assembly->functions.count; i++)
    if (findings[i].count) {
      assembly_find_lines(arena, assembly);
      break;
    }
  const FindingList *before =
      original ? check_assembly(invocation, request.machine, original, cautious) : NULL;
  Names indices = {.arena = arena};
  for (uint32_t i = 0; original && i < original->functions.count; i++)
    names_set(&indices, original->functions.items[i]->name, i);
  uint32_t *places = NEW(arena, uint32_t, assembly->functions.count);
  for (uint32_t i = 0; i < assembly->functions.count; i++) {
    CheckedFunction checked = {assembly->functions.items[i], .findings = findings[i]};
    if (!command_selects(invocation, checked.function->name) && !findings[i].count)
      continue;
    uint32_t index = names_find(&indices, checked.function->name);
    sift(checker, &checked, before && index != NONE ? &before[index] : NULL);
    places[i] = checkup->functions.count;
    APPEND(arena, &checkup->functions, checked);
  }
  if (original) {
    checkup->against = original->path;
    add_differences(arena, checkup, places,
                    find_differences(invocation, request.machine, original, assembly));
  }
  return true;
}

static Status run(Invocation *invocation) {
  const Input *input = &invocation->input;
  Checker checker = {invocation, .ignored.arena = invocation->arena,
                     .checkup = {.input = input->name, .lists_all = invocation->own[OWN_ALL]}};
  if (!is_final_code(invocation, input) || !read_options(&checker))
    return STATUS_ERROR;
  AssemblyList assemblies = command_load_assemblies(invocation, input);
  if (!assemblies.count ||
      (invocation->own[OWN_AGAINST] && !command_has_one(invocation, assemblies)))
    return STATUS_ERROR;
  checker.checkup.cpu = assemblies.items[0]->cpu;
  for (uint32_t i = 0; i < assemblies.count; i++)
    if (!add_assembly(&checker, assemblies.items[i]))
      return STATUS_ERROR;
  report_check(&invocation->report, &checker.checkup);
  return checkup_count(&checker.checkup, SEVERITY_ERROR) ? STATUS_FINDING : STATUS_DONE;
}

const Command check_command = {
    .name = "check",
    .summary = "Find missing wait states, and missing or weak waits",
    .inputs = ".s .o .hsaco .so",
    .examples = "  iglp check kernel.s\n"
                "  iglp check edited.s --against kernel.s\n"
                "  iglp check snippet.s --mcpu gfx942 --excess\n"
                "  iglp check libkernels.so --mcpu gfx942 --ignore G26 --baseline known.json\n",
    .formats = 1 << FORMAT_JSON,
    .own_options = {[OWN_AGAINST] = {"against", "ORIGINAL",
                                     "also prove that the input does what ORIGINAL does"},
                    [OWN_EXCESS] = {"excess", NULL,
                                    "also list the nops and waits that are stronger than needed"},
                    [OWN_CAUTIOUS] = {"cautious", NULL,
                                      "apply the rules of every source, as errors"},
                    [OWN_IGNORE] = {"ignore", "RULE", "leave this rule out; may be repeated"},
                    [OWN_BASELINE] = {"baseline", "FILE",
                                      "leave out the findings of this earlier JSON report"},
                    [OWN_ALL] = {"all", NULL, "list every finding, and not a few of each rule"}},
    .repeats = 1 << OWN_IGNORE,
    .run = run,
};
