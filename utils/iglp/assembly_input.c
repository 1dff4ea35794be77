#include "assembly_input.h"
#include "emit/compilation.h"
#include "machine/gpu.h"

// 0 if it is not given, and after an error.
static uint32_t given_wave_size(Invocation *invocation) {
  const char *text = invocation->wave_size;
  if (text && strcmp(text, "32") != 0 && strcmp(text, "64") != 0)
    return diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){0},
                    "--wave-size: expected 32 or 64, found '%s'", text);
  return !text ? 0 : *text == '3' ? 32 : 64;
}

static bool has_selected(const Invocation *invocation, const Assembly *assembly) {
  for (uint32_t i = 0; i < assembly->functions.count; i++)
    if (command_selects(invocation, assembly->functions.items[i]->name))
      return true;
  return false;
}

AssemblyList command_load_assemblies(Invocation *invocation, const Input *input) {
  Arena *arena = invocation->arena;
  uint32_t wave_size = given_wave_size(invocation);
  AssemblyList all = {0}, selected = {0};
  if (wave_size || !invocation->wave_size)
    all = code_load(arena, input, invocation->cpu, wave_size, invocation->diagnostics);
  if (!all.count)
    return all;
  const Assembly *first = all.items[0];
  if (wave_size == 32 ? first->wave_size != 32 : wave_size && strstr(first->cpu, "gfx125")) {
    command_fail(invocation, "--wave-size: %s has no waves of %u", first->cpu, wave_size);
    return selected;
  }
  if (input != &invocation->input)
    command_source(invocation, input->name);
  for (uint32_t i = 0; i < first->included.count; i++)
    command_source(invocation, first->included.items[i]);
  StringList names = {0};
  for (uint32_t k = 0; k < all.count; k++)
    for (uint32_t i = 0; i < all.items[k]->functions.count; i++)
      APPEND(arena, &names, all.items[k]->functions.items[i]->name);
  if (!command_choose_function(invocation, names))
    return selected;
  for (uint32_t k = 0; k < all.count; k++)
    if (has_selected(invocation, all.items[k]))
      APPEND(arena, &selected, all.items[k]);
  return selected;
}

bool command_request_for(Invocation *invocation, const Assembly *assembly, Request *request) {
  if (!command_request(invocation, assembly->cpu, request))
    return false;
  request->machine =
      machine_adapt(invocation->arena, request->machine, assembly->wave_size, assembly->xnack);
  return true;
}

bool command_has_one(Invocation *invocation, AssemblyList list) {
  if (list.count > 1)
    diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = list.items[0]->path},
             "expected one code object, found %u; choose a kernel with --function", list.count);
  return list.count == 1;
}

Assembly *command_load_assembly(Invocation *invocation, const Input *input, Request *request) {
  AssemblyList list = command_load_assemblies(invocation, input);
  return command_has_one(invocation, list) &&
                 command_request_for(invocation, list.items[0], request)
             ? list.items[0]
             : NULL;
}

bool command_compile(Invocation *invocation, Module *module, Input *compiled) {
  Arena *arena = invocation->arena;
  Compilation compilation = {.options = invocation->options, .function = invocation->function};
  bool is_done = compilation_run(&compilation, module);
  if (is_done)
    *compiled =
        (Input){arena_format(arena, "%s (compiled)", module->input->name), INPUT_ASSEMBLY,
                arena_string(arena, compilation.assembly, compilation.size), compilation.size};
  compilation_dispose(&compilation);
  return is_done;
}
