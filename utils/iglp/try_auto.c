#include "utils/iglp/try_auto.h"

#include "analysis/check.h"
#include "driver/assembly/rewrite.h"
#include "load/assembly/assembler.h"
#include "program/calls.h"
#include "support/names.h"

static bool spend(uint32_t *budget, const Analysis *analysis) {
  uint32_t count = analysis->hot->path.count;
  analysis->advice->lacks_auto = count > *budget;
  *budget -= count > *budget ? 0 : count;
  return !analysis->advice->lacks_auto;
}

static bool is_in_numbers(const Assembly *assembly, uint32_t index) {
  for (uint32_t i = 0; assembly->text && i < assembly->functions.items[index]->instructions.count;
       i++)
    if (assembly->origins[index][i].encoded)
      return true;
  return false;
}

// NULL unless it has the same functions.
static const Assembly *as_object(Arena *arena, const Assembly *assembly, Diagnostics *unheard) {
  Assembled made = assembler_run(arena, assembly, unheard);
  const Assembly *object = made.object ? object_load(arena, assembly->path, made.object, made.size,
                                                     reading_of(assembly), unheard)
                                       : NULL;
  if (!object || object->functions.count != assembly->functions.count)
    return NULL;
  assembly_place(arena, object);
  return object;
}

void try_auto_on_assembly(Arena *arena, const Assembly *assembly, uint32_t index,
                          const Request *request, const Analysis *analysis, uint32_t *budget) {
  if (!analysis->advice || !spend(budget, analysis))
    return;
  Diagnostics unheard = {.arena = arena};
  const char *how = "run `iglp schedule --strategy auto -o` on this file";
  if (is_in_numbers(assembly, index)) {
    how = "run `iglp schedule --strategy auto -o` on an object with this code";
    assembly = as_object(arena, assembly, &unheard);
  }
  if (!assembly)
    return;
  const Function *function = assembly->functions.items[index];
  // An object seldom has room for a wait that it lacks, and then keeps its bytes.
  if (!assembly->text && check_missing_wait(arena, analysis->machine, function))
    return;
  Request automatic = *request;
  automatic.machine = analysis->machine;
  automatic.choice = CHOICE_AUTO;
  automatic.only_hot_loop = true;
  Linkage linkage = linkage_find(assembly);
  Padder padder = padder_create(arena, automatic.machine, function->opcodes);
  Rewrite rewrite = rewrite_function(arena, &linkage, index, &padder, &automatic, &unheard);
  advice_add_rewritten(arena, analysis->advice, analysis, function, &rewrite.script, how);
}

// NULL if it fails, which the first compile has not. Nothing that it says is heard.
static const Assembly *compile_with_auto(const Invocation *invocation) {
  Invocation quiet = *invocation;
  quiet.diagnostics = NEW(quiet.arena, Diagnostics, 1);
  quiet.diagnostics->arena = quiet.arena;
  quiet.options.value[OPTION_STRATEGY] = "auto";
  Module *module = module_load(quiet.arena, &quiet.input, quiet.cpu, quiet.diagnostics);
  if (!module)
    return NULL;
  Input compiled;
  bool is_compiled = command_compile(&quiet, module, &compiled);
  module_dispose(module);
  return is_compiled ? assembly_load(quiet.arena, compiled.name, compiled.bytes, compiled.size,
                                     quiet.cpu, quiet.diagnostics)
                     : NULL;
}

// A module is compiled as a whole, so the budget must cover all its loops.
void try_auto_on_module(const Invocation *invocation, AnalysisList analyses) {
  Arena *arena = invocation->arena;
  Names advised = {.arena = arena};
  uint64_t size = 0;
  for (uint32_t i = 0; i < analyses.count; i++)
    if (analyses.items[i].advice) {
      names_set(&advised, analyses.items[i].name, i);
      size += analyses.items[i].hot->path.count;
    }
  for (uint32_t i = 0; i < analyses.count; i++)
    if (analyses.items[i].advice)
      analyses.items[i].advice->lacks_auto = size > AUTO_BUDGET;
  const Assembly *assembly = size && size <= AUTO_BUDGET ? compile_with_auto(invocation) : NULL;
  if (!assembly)
    return;
  assembly_place(arena, assembly);
  for (uint32_t i = 0; i < assembly->functions.count; i++) {
    const Function *function = assembly->functions.items[i];
    uint32_t index = names_find(&advised, function->name);
    if (index == NONE)
      continue;
    const Analysis *analysis = &analyses.items[index];
    Analysis other =
        analyze_function(arena, analysis->machine, calls_follow(arena, function).function, false);
    advice_add_compiled(arena, analysis->advice, analysis, &other);
  }
}
