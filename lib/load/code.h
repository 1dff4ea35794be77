// Loads final code of any kind: assembly, a disassembly, or a file that holds code objects.
#ifndef IGLP_LOAD_CODE_H
#define IGLP_LOAD_CODE_H

#include "load/input.h"
#include "program/assembly.h"

typedef LIST(Assembly *) AssemblyList;

// One for each code object of the chosen processor. `cpu` may be NULL, and `wave_size` 0. Empty
// after an error.
AssemblyList code_load(Arena *arena, const Input *input, const char *cpu, uint32_t wave_size,
                       Diagnostics *diagnostics);

#endif
