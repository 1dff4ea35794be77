// Writes an object file with edits made to its bytes.
#ifndef IGLP_EMIT_PATCH_H
#define IGLP_EMIT_PATCH_H

#include "driver/assembly/reschedule.h"

// A copy of the code object, with a script for each function. Each replacement must have as many
// bytes as what it replaces. NULL after an error.
char *patch_scripts(Arena *arena, const Assembly *assembly, const EditScript *scripts,
                    Diagnostics *diagnostics);

// Reads the result of patch_scripts back.
extern const Assembler patching_assembler;

#endif
