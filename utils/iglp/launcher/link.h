// A run of lld that makes device code from bitcode, as under -fgpu-rdc.
#ifndef IGLP_TOOL_LAUNCHER_LINK_H
#define IGLP_TOOL_LAUNCHER_LINK_H

#include "launch.h"

bool link_is_linker(StringList step);

// The AMD GPU that it links for; NULL if there is none.
const char *link_cpu(StringList step);

// The program `name` in the folder where `program` really lies, or else on PATH; or NULL.
const char *link_neighbour(Arena *arena, const char *program, const char *name);

// The launcher's work, where its command is lld.
int link_launch(Launcher *launcher);

#endif
