// A wait takes an issue slot even if it has nothing to wait for. LLVM puts it just above the
// instruction that needs it, often an LDS write that fills an MFMA's shadow by itself.
#ifndef IGLP_DRIVER_COMPILER_FINAL_SHADOWS_H
#define IGLP_DRIVER_COMPILER_FINAL_SHADOWS_H

#include "machine/machine.h"
#include "program/edit.h"

// Lifts each such wait in a loop over its MFMA, if the shadow above has room and the loads have
// had time to arrive. That shortens distances from the MFMA, so the code may then lack a nop.
ReplacementList shadows_lift_waits(Arena *arena, const Machine *machine, const Function *function);

#endif
