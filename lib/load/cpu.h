// The processor that an input is for.
#ifndef IGLP_LOAD_CPU_H
#define IGLP_LOAD_CPU_H

#include "support/diagnostics.h"

// Whether it has a built-in model; if not, an error says which have. `cpu` may be NULL.
bool cpu_check(const char *cpu, Location input, Diagnostics *diagnostics);

// "gfx942:xnack-" gives "gfx942".
const char *cpu_name(Arena *arena, const char *target_id);

// The processor that stands for a withdrawn one, or for a generic target; else the name itself.
const char *cpu_modelled(const char *name);
bool cpu_is_generic(const char *name);

// Whether code that was built for `target` runs on `cpu`.
bool cpu_runs(const char *cpu, const char *target);

// The target to read code by. A processor that is given without settings takes those of the file,
// if it runs that code. Either may be NULL.
const char *cpu_choose(Arena *arena, const char *given, const char *declared);

// LLVM after 22 has the processor in the triple, as in "amdgpu9.42-amd-amdhsa". These give the
// triple as LLVM 22 spells it; and that processor, or NULL.
const char *triple_as_known(Arena *arena, const char *triple);
const char *triple_cpu(Arena *arena, const char *triple);

#endif
