// Finds the values that wait in registers through a matrix loop, and could be computed after it.
// A compiler hoists addresses out of an outer loop without asking what the inner one needs.
#ifndef IGLP_REGISTERS_SINKING_H
#define IGLP_REGISTERS_SINKING_H

#include "program/edit.h"
#include "registers/liveness.h"

// A script of sinks, and of copies that keep the sources that would change meanwhile. Each
// instruction goes just above its first reader, and none into an innermost loop. Their sources take
// at most `spare_sgprs` more.
EditScript sinks_find(Arena *arena, const Liveness *liveness, int32_t spare_sgprs);

#endif
