// The processor that an input is for.
#ifndef IGLP_LOAD_CPU_H
#define IGLP_LOAD_CPU_H

#include "support/diagnostics.h"

// Whether it has a built-in model; if not, an error says which have. `cpu` may be NULL.
bool cpu_check(const char *cpu, Location input, Diagnostics *diagnostics);

#endif
