// Assembly text and objects as a command's input.
#ifndef IGLP_TOOL_ASSEMBLY_INPUT_H
#define IGLP_TOOL_ASSEMBLY_INPUT_H

#include "command.h"
#include "load/assembly/assembly.h"

static inline bool assembly_reads(InputKind kind) {
  return kind == INPUT_ASSEMBLY || kind == INPUT_OBJECT;
}

// Loads `input`, and makes the request, whose machine has the file's wave size and XNACK setting.
// NULL after an error, as when --function names none of its functions.
Assembly *command_load_assembly(Invocation *invocation, const Input *input, Request *request);

// The assembly that `iglp schedule -o` would write for the module, which this uses up. False after
// an error.
bool command_compile(Invocation *invocation, Module *module, Input *compiled);

#endif
