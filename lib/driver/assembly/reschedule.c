#include "driver/assembly/reschedule.h"

#include "analysis/check.h"
#include "driver/assembly/rewrite.h"
#include "verify/equivalence.h"

#include <string.h>

// NULL if the function's new text lacks no more waits and nops than it may; else the objection.
static const char *objection_to(Arena *arena, const Machine *machine, const Function *after,
                                uint32_t breaches_left) {
  FindingList findings = check_function(arena, machine, after, 0);
  if (findings_count(findings, SEVERITY_ERROR) <= breaches_left)
    return NULL;
  const Finding *finding = findings.items;
  while (finding->severity != SEVERITY_ERROR)
    finding++;
  return arena_format(arena, "'%s': %s", finding->instruction->text, finding->message);
}

// Shipped kernels lack waits for loads that happen to arrive in time. Another order may change
// that.
static const char *race_in(Arena *arena, const Machine *machine, const Function *after) {
  const Instruction *early = check_missing_wait(arena, machine, after);
  return early ? arena_format(arena,
                              "'%s' still lacks a wait, so the input may work only by its timing",
                              early->text)
               : NULL;
}

static bool is_changed(const Rewrite *rewrite) {
  return rewrite->script.replacements.count || rewrite->script.peels.count;
}

static const EditScript *list_scripts(Arena *arena, const Assembly *assembly,
                                      const Rewrite *rewrites) {
  EditScript *scripts = NEW(arena, EditScript, assembly->functions.count);
  for (uint32_t i = 0; i < assembly->functions.count; i++)
    scripts[i] = rewrites[i].script;
  return scripts;
}

static void withdraw_peels(Rewrite *rewrite, const char *objection, Diagnostics *diagnostics) {
  FunctionResult *result = &rewrite->result;
  diagnose(diagnostics, SEVERITY_WARNING, result->location,
           "%s has no loop rotated or renamed, since the checker refused that: %s", result->name,
           objection);
  memcpy(result->regions.items, rewrite->unrotated, result->regions.count * sizeof(RegionResult));
  rewrite->script = (EditScript){.replacements = rewrite->script.replacements};
}

static void withdraw(Arena *arena, Rewrite *rewrite, const char *objection,
                     Diagnostics *diagnostics) {
  FunctionResult *result = &rewrite->result;
  diagnose(diagnostics, SEVERITY_WARNING, result->location,
           "%s keeps its text, since the checker refused the new one: %s", result->name, objection);
  for (uint32_t i = 0; i < result->regions.count; i++) {
    region_roll_back(arena, &result->regions.items[i], REGION_WITHDRAWN, NULL);
    rewrite_explain_roll_back(arena, &result->regions.items[i], "the checker refused the function");
  }
  rewrite->script = (EditScript){0};
}

// Gives each function's objection. Returns the one that no rewritten function answers for, or NULL.
static const char *find_objections(Arena *arena, const Assembler *assembler,
                                   const Assembly *assembly, const Image *original,
                                   const Machine *machine, const Rewrite *rewrites,
                                   const char **objections) {
  Diagnostics complaints = {.arena = arena};
  const Assembly *again =
      assembler->reload(arena, assembly, list_scripts(arena, assembly, rewrites), &complaints);
  const Image *image = again ? assembler->assemble(arena, again, &complaints) : NULL;
  if (!image)
    return diagnostics_last(&complaints)->message;
  if (again->functions.count != assembly->functions.count)
    return "the file has other functions than before";
  DifferenceList differences = equivalence_compare(arena, machine, original, image, NULL);
  for (uint32_t i = differences.count; i-- > 0;) {
    const Difference *difference = &differences.items[i];
    if (difference->function == NONE || !is_changed(&rewrites[difference->function]))
      return difference->message;
    objections[difference->function] =
        difference->instruction
            ? arena_format(arena, "'%s': %s", difference->instruction->text, difference->message)
            : difference->message;
  }
  for (uint32_t i = 0; i < assembly->functions.count; i++) {
    if (!is_changed(&rewrites[i]) || objections[i])
      continue;
    const Function *after = again->functions.items[i];
    objections[i] = objection_to(arena, machine, after, rewrites[i].breaches_left);
    if (!objections[i] && rewrites[i].faults_left)
      objections[i] = race_in(arena, machine, after);
  }
  return NULL;
}

// Withdraws the rewrites that fail. That moves the others' code, so they are then proved again.
static void verify(Arena *arena, const Assembler *assembler, const Assembly *assembly,
                   const Machine *machine, Rewrite *rewrites, Diagnostics *diagnostics) {
  enum { MOST_ROUNDS = 4 };
  Arena *kept = arena_scratch(arena);
  Diagnostics complaints = {.arena = kept};
  const Image *original = assembler->assemble(kept, assembly, &complaints);
  for (uint32_t round = 1, withdrawn = 1, left = 1; withdrawn && left; round++) {
    Arena *scratch = arena_scratch(kept);
    const char **objections = NEW(scratch, const char *, assembly->functions.count);
    const char *failure = "too many other functions were refused";
    if (!original)
      failure = arena_format(scratch, "the input does not assemble: %s",
                             complaints.list.items[0].message);
    else if (round <= MOST_ROUNDS)
      failure =
          find_objections(scratch, assembler, assembly, original, machine, rewrites, objections);
    withdrawn = left = 0;
    for (uint32_t i = 0; i < assembly->functions.count; i++) {
      if (is_changed(&rewrites[i]) && (failure || objections[i])) {
        if (rewrites[i].script.peels.count)
          withdraw_peels(&rewrites[i], failure ? failure : objections[i], diagnostics);
        else
          withdraw(arena, &rewrites[i], failure ? failure : objections[i], diagnostics);
        withdrawn++;
      }
      left += is_changed(&rewrites[i]);
    }
    arena_destroy(scratch);
  }
  arena_destroy(kept);
}

Rescheduled reschedule_assembly(Arena *arena, const Assembly *assembly, const Request *request,
                                const char *only, const Assembler *assembler,
                                Diagnostics *diagnostics) {
  assembler->place(arena, assembly);
  Rewrite *rewrites = NEW(arena, Rewrite, assembly->functions.count);
  Linkage linkage = linkage_find(assembly);
  Padder padder = padder_create(arena, request->machine, assembly->functions.items[0]->opcodes);
  bool changed = false;
  for (uint32_t i = 0; i < assembly->functions.count; i++) {
    const Function *function = assembly->functions.items[i];
    if (only && strcmp(only, function->name) != 0)
      continue;
    rewrites[i] = rewrite_function(arena, &linkage, i, &padder, request, diagnostics);
    changed |= is_changed(&rewrites[i]);
    if (rewrites[i].faults_left)
      diagnose(diagnostics, SEVERITY_WARNING, function->location,
               "%s lacks a wait or a nop outside the rewritten regions; `iglp check` shows where",
               function->name);
  }
  if (changed)
    verify(arena, assembler, assembly, request->machine, rewrites, diagnostics);
  Rescheduled rescheduled = {.scripts = list_scripts(arena, assembly, rewrites)};
  for (uint32_t i = 0; i < assembly->functions.count; i++)
    if (rewrites[i].result.regions.count || rewrites[i].result.notes.count)
      APPEND(arena, &rescheduled.functions, rewrites[i].result);
  return rescheduled;
}
