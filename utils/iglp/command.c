#include "command.h"

#include "load/cpu.h"
#include "load/hexagon/machine.h"
#include "machine/kind.h"
#include "machine/targets/file.h"
#include "report/name.h"
#include "support/file.h"

#include <llvm-c/Core.h>

Status command_fail(Invocation *invocation, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_format_list(invocation->arena, format, arguments);
  va_end(arguments);
  diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = invocation->input.name},
           "%s", message);
  return STATUS_ERROR;
}

bool command_selects(const Invocation *invocation, const char *function) {
  return !invocation->function || strcmp(invocation->function, function) == 0;
}

bool command_choose_function(Invocation *invocation, StringList symbols) {
  Arena *arena = invocation->arena;
  const char *typed = invocation->function;
  if (!typed)
    return true;
  StringList meant = names_matching(arena, symbols, typed);
  if (meant.count == 1)
    invocation->function = meant.items[0];
  else if (meant.count)
    command_fail(invocation, "'%s' may mean %s", typed, names_listed(arena, meant, typed));
  else
    command_fail(invocation, "there is no function named '%s'%s%s", typed,
                 symbols.count ? "; there is " : "", names_listed(arena, symbols, typed));
  return meant.count == 1;
}

// Hexagon's built-in models need LLVM, so the core cannot find them, or apply a file to them.
static bool parse_request(Invocation *invocation, const char *cpu, Request *request) {
  Arena *arena = invocation->arena;
  Diagnostics *diagnostics = invocation->diagnostics;
  const Machine *hexagon = hexagon_machine(arena, cpu);
  Options options = invocation->options;
  if (!hexagon)
    return request_parse(arena, &options, cpu, request, diagnostics);
  const char *path = options.value[OPTION_MACHINE];
  options.value[OPTION_MACHINE] = NULL;
  size_t length = 0;
  const char *changes = path ? file_read(arena, path, &length, diagnostics) : "";
  if (!changes || !request_parse(arena, &options, cpu, request, diagnostics))
    return false;
  request->machine =
      path ? machine_file_amend(arena, path, changes, length, hexagon, diagnostics) : hexagon;
  return request->machine != NULL;
}

bool command_request(Invocation *invocation, const char *cpu, Request *request) {
  if (!parse_request(invocation, cpu, request))
    return false;
  if (!request->machine)
    return cpu_check(cpu, (Location){.file = invocation->input.name}, invocation->diagnostics);
  if (request->machine->kind->issues_packets && !invocation->takes_packets)
    command_fail(invocation, "this command is for GPUs; for %s, use schedule or analyze",
                 request->machine->cpu);
  return !request->machine->kind->issues_packets || invocation->takes_packets;
}

static StringList function_names(Arena *arena, const Module *module) {
  StringList names = {0};
  for (LLVMValueRef function = NULL; (function = module_next_function(module, function));)
    APPEND(arena, &names, arena_format(arena, "%s", module_function_name(module, function)));
  return names;
}

// A function may name files of its own, in an attribute or in the text of an annotation.
static void note_sources(Invocation *invocation, const Module *module, Option option) {
  Arena *arena = invocation->arena;
  const char *name = arena_format(arena, "iglp-%s", option_descriptions[option].name);
  for (LLVMValueRef function = NULL; (function = module_next_function(module, function));)
    command_source(invocation, module_attribute(module, function, name));
  const char *prefix = arena_format(arena, "%s=", name);
  for (LLVMValueRef global = LLVMGetFirstGlobal(module->code); global;
       global = LLVMGetNextGlobal(global)) {
    LLVMValueRef value = LLVMGetInitializer(global);
    if (!value || !LLVMIsAConstantDataArray(value) || !LLVMIsConstantString(value))
      continue;
    size_t length;
    const char *text = LLVMGetAsString(value, &length);
    if (length > strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0)
      command_source(invocation, arena_string(arena, text, length) + strlen(prefix));
  }
}

Module *command_load_module(Invocation *invocation, Request *request) {
  return command_load_other_module(invocation, &invocation->input, request);
}

Module *command_load_other_module(Invocation *invocation, const Input *input, Request *request) {
  if (invocation->wave_size) {
    command_fail(invocation, "--wave-size is for assembly and objects; IR has target features");
    return NULL;
  }
  Module *module = module_load(invocation->arena, input, invocation->cpu, invocation->diagnostics);
  if (!module)
    return NULL;
  note_sources(invocation, module, OPTION_PIPELINE_FILE);
  note_sources(invocation, module, OPTION_MACHINE);
  if (command_choose_function(invocation, function_names(invocation->arena, module)) &&
      command_request(invocation, module->cpu, request))
    return module;
  module_dispose(module);
  return NULL;
}

void command_source(Invocation *invocation, const char *path) {
  if (path)
    APPEND(invocation->arena, &invocation->sources,
           arena_string(invocation->arena, path, strlen(path)));
}

void command_output(Invocation *invocation, const char *path, const char *bytes, size_t size) {
  if (path)
    APPEND(invocation->arena, &invocation->outputs, (Output){path, bytes, size});
}
