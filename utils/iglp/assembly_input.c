#include "assembly_input.h"
#include "emit/compilation.h"
#include "machine/gpu.h"

Assembly *command_load_assembly(Invocation *invocation, const Input *input, Request *request) {
  Assembly *assembly = (input->kind == INPUT_OBJECT ? object_load : assembly_load)(
      invocation->arena, input->name, input->bytes, input->size, invocation->cpu,
      invocation->diagnostics);
  if (!assembly || !command_request(invocation, assembly->cpu, request))
    return NULL;
  if (input != &invocation->input)
    command_source(invocation, input->name);
  for (uint32_t i = 0; i < assembly->included.count; i++)
    command_source(invocation, assembly->included.items[i]);
  request->machine =
      machine_adapt(invocation->arena, request->machine, assembly->wave_size, assembly->xnack);
  for (uint32_t i = 0; i < assembly->functions.count; i++)
    if (command_selects(invocation, assembly->functions.items[i]->name))
      return assembly;
  if (invocation->function)
    command_lacks_function(invocation);
  else
    command_fail(invocation, "expected instructions, found none");
  return NULL;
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
