// What the phases of a compile have in common.
#ifndef IGLP_DRIVER_COMPILER_PHASE_H
#define IGLP_DRIVER_COMPILER_PHASE_H

#include "driver/compiler/compile.h"
#include "driver/driver.h"
#include "machine/cu/launch.h"

// Runs `work`, which is given the compile, unless the compile is over.
void phase_run(Compile *compile, Host *host, void (*work)(void *compile));

Function *phase_snapshot(const Compile *compile, Arena *arena);

// Gives the latest snapshot the bank conflicts that are known, for timing it.
void phase_mark_conflicts(Compile *compile, Arena *arena, Function *function);

// The launch of the function, if a wave takes `registers`.
Occupancy phase_launch(const Compile *compile, const Function *function, Pressure registers);

// The waves on a SIMD that all but the registers allow.
uint32_t phase_most_waves(const Machine *machine, const Function *function);

// Gives the region the host's edges and alias facts, and the orders that the host leaves out.
void phase_add_dependences(const Compile *compile, Arena *arena, Region *region, EdgeList more);

bool phase_may_edit(const Compile *compile);
// The function as the edits would leave it. NULL if there are none, or the checker refuses them.
Function *phase_prove_edits(Arena *arena, const Function *function, const RegisterEdits *edits,
                            Diagnostics *diagnostics);

// Adds a sentence on what was decided for the function.
void phase_note(Compile *compile, const char *format, ...) PRINTF_LIKE(2);

// Gives each of the span's hints, or its choice, a verdict that it was not applied.
void phase_decline(Compile *compile, const Span *span, const char *reason);

#endif
