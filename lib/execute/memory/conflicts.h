// Bank conflicts for the model, which has no arguments to run a kernel with.
#ifndef IGLP_EXECUTE_MEMORY_CONFLICTS_H
#define IGLP_EXECUTE_MEMORY_CONFLICTS_H

#include "machine/machine.h"
#include "program/function.h"

// Gives each LDS access whose conflicts follow from the thread's number an opcode that has them.
// The code is final, and is entered at instruction `entry`.
void conflicts_mark(Arena *arena, const Machine *machine, const Function *function, uint32_t entry);

#endif
