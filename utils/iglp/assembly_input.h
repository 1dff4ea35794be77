// Assembly text and objects as a command's input.
#ifndef IGLP_TOOL_ASSEMBLY_INPUT_H
#define IGLP_TOOL_ASSEMBLY_INPUT_H

#include "command.h"
#include "load/assembly/assembly.h"
#include "load/code.h"

static inline bool assembly_reads(InputKind kind) {
  return kind == INPUT_ASSEMBLY || kind == INPUT_OBJECT || kind == INPUT_DISASSEMBLY;
}

// Those of the input's code objects that have the function asked for; text is one. Empty after an
// error.
AssemblyList command_load_assemblies(Invocation *invocation, const Input *input);

// The options, with a machine that has the code's wave size and XNACK setting. False after an
// error.
bool command_request_for(Invocation *invocation, const Assembly *assembly, Request *request);

// If there are more, an error says so.
bool command_has_one(Invocation *invocation, AssemblyList list);

// All three, for a command that needs a single code object. NULL after an error.
Assembly *command_load_assembly(Invocation *invocation, const Input *input, Request *request);

// The assembly that `iglp schedule -o` would write for the module, which this uses up. False after
// an error.
bool command_compile(Invocation *invocation, Module *module, Input *compiled);

#endif
