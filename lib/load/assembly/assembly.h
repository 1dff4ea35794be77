// Loads assembly text and object files.
#ifndef IGLP_LOAD_ASSEMBLY_ASSEMBLY_H
#define IGLP_LOAD_ASSEMBLY_ASSEMBLY_H

#include "program/assembly.h"

// These return NULL after an error. `path` names the input in locations, and .include looks beside
// it. `cpu` may be NULL if the input names its processor. `bytes` must outlive the result.
Assembly *assembly_load(Arena *arena, const char *path, const char *bytes, size_t length,
                        const char *cpu, Diagnostics *diagnostics);
// An instruction's line is its place in the function, counted from 1.
Assembly *object_load(Arena *arena, const char *path, const char *bytes, size_t length,
                      const char *cpu, Diagnostics *diagnostics);

// The assembled file, with the functions' instructions in their places. This finds the errors that
// only layout shows, such as a branch that is too long, and is then NULL.
const struct Image *assembly_image(Arena *arena, const Assembly *assembly,
                                   Diagnostics *diagnostics);

// Gives LDS accesses their bank conflicts, where those are known.
void assembly_mark_conflicts(Arena *arena, const Assembly *assembly);

// Does that, and gives each instruction its size and offset. Where the file does not assemble, they
// stay 0.
void assembly_place(Arena *arena, const Assembly *assembly);

#endif
