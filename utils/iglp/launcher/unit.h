// The device code of one module for one processor, from the candidates to an object.
#ifndef IGLP_TOOL_LAUNCHER_UNIT_H
#define IGLP_TOOL_LAUNCHER_UNIT_H

#include "launch.h"

typedef struct Unit {
  Launcher *launcher;
  Chooser chooser;
  StringList assembler; // the compiler's own, without its files
  bool has_matrix_loop;
  // The result. Both are NULL if the compiler's own code stands.
  const char *assembly_path, *object_path;
} Unit;

// `flags` are those of codegen_configure. `ir_path` may name no file. Ends the launcher if its
// options do not suit the processor.
void unit_start(Unit *unit, Launcher *launcher, const char *cpu, StringList flags,
                const char *ir_path);

// The compiler's assembler for the unit. More options may be appended.
void unit_set_assembler(Unit *unit, const char *clang, const char *triple);

// Chooses, and says what there is to say. False if a hint is unmet under --strict.
bool unit_finish(Unit *unit, const char *assembly_path);

// Makes the file the unit's result. Returns NULL, or why the assembler refuses it.
const char *unit_assemble(Unit *unit, const char *assembly_path);

#endif
