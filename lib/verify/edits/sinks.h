// The checker of instructions that move to another block.
#ifndef IGLP_VERIFY_EDITS_SINKS_H
#define IGLP_VERIFY_EDITS_SINKS_H

#include "program/edit.h"

// NULL if each reader of a sunk instruction still sees the same value in its active lanes; else the
// objection.
const char *verify_sinks(Arena *arena, const Function *function, SinkList sinks);

#endif
