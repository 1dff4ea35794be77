#include "emit/compilation.h"

#include "llvm-plugin/results.h"
#include "load/size.h"
#include "support/names.h"

#include <llvm-c/Core.h>
#include <string.h>

typedef struct Collector {
  Compilation *compilation;
  Module *module;
  Names names; // of the compilation's functions
} Collector;

// NULL for a function that was not asked for.
static CompiledFunction *find(const Collector *collector, const char *name) {
  uint32_t index = names_find(&collector->names, name);
  return index == NONE ? NULL : &collector->compilation->functions.items[index];
}

static void collect(LLVMDiagnosticInfoRef diagnostic, void *context) {
  const Collector *collector = context;
  Compilation *compilation = collector->compilation;
  Arena *arena;
  const FunctionResult *result = bridge_take_result(diagnostic, &arena);
  if (!result) {
    module_relay(diagnostic, collector->module);
    return;
  }
  APPEND(collector->module->arena, &compilation->arenas, arena);
  CompiledFunction *function = find(collector, result->name);
  if (function)
    function->result = result;
}

// What the user asks for now replaces what the function's own attributes ask for.
static void set_options(const Module *module, LLVMValueRef function, Options asked) {
  const char *names[OPTION_COUNT];
  Options own = {0};
  for (Option option = 0; option < OPTION_COUNT; option++) {
    names[option] = arena_format(module->arena, "iglp-%s", option_descriptions[option].name);
    own.value[option] = module_attribute(module, function, names[option]);
  }
  Options options = options_override(own, asked);
  for (Option option = 0; option < OPTION_COUNT; option++)
    module_set_attribute(module, function, names[option], options.value[option]);
}

static LLVMMemoryBufferRef emit(Module *module) {
  if (module->mir)
    return bridge_mir_emit(module->mir, module->code, module->target);
  LLVMMemoryBufferRef buffer = NULL;
  char *message = NULL;
  LLVMTargetMachineEmitToMemoryBuffer(module->target, module->code, LLVMAssemblyFile, &message,
                                      &buffer);
  LLVMDisposeMessage(message);
  return buffer;
}

static void mark_functions(Collector *collector) {
  Compilation *compilation = collector->compilation;
  Module *module = collector->module;
  for (LLVMValueRef function = NULL; (function = module_next_function(module, function));) {
    const char *name = module_function_name(module, function);
    module_set_attribute(module, function, RESULT_ATTRIBUTE,
                         compilation->unexplained ? "" : RESULT_EXPLAINED);
    if (compilation->function && strcmp(compilation->function, name) != 0)
      continue;
    names_set(&collector->names, name, compilation->functions.count);
    APPEND(module->arena, &compilation->functions, (CompiledFunction){.name = name});
    set_options(module, function, compilation->options);
    size_check(module, function);
    if (compilation->stock)
      module_set_attribute(module, function, DISABLE_ATTRIBUTE, "");
  }
}

bool compilation_run(Compilation *compilation, Module *module) {
  Collector collector = {compilation, module, {.arena = module->arena}};
  mark_functions(&collector);
  if (module->diagnostics->error_count)
    return false;
  LLVMContextSetDiagnosticHandler(module->context, collect, &collector);
  LLVMMemoryBufferRef buffer = emit(module);
  LLVMContextSetDiagnosticHandler(module->context, module_relay, module);
  if (!buffer)
    return diagnose(module->diagnostics, SEVERITY_ERROR, (Location){.file = module->input->name},
                    "LLVM cannot write assembly for this target");
  compilation->size = LLVMGetBufferSize(buffer);
  compilation->assembly =
      arena_string(module->arena, LLVMGetBufferStart(buffer), compilation->size);
  LLVMDisposeMemoryBuffer(buffer);

  ResourcesList all = resources_read(module->arena, compilation->assembly);
  for (uint32_t i = 0; i < all.count; i++) {
    CompiledFunction *function = find(&collector, all.items[i].function);
    if (function)
      function->resources = &all.items[i];
  }
  return !module->diagnostics->error_count;
}

void compilation_dispose(Compilation *compilation) {
  for (uint32_t i = 0; i < compilation->arenas.count; i++)
    arena_destroy(compilation->arenas.items[i]);
}
