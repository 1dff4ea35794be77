// The driver's back end for one function of an assembly file.
#ifndef IGLP_DRIVER_ASSEMBLY_REWRITE_H
#define IGLP_DRIVER_ASSEMBLY_REWRITE_H

#include "driver/assembly/rewriter.h"

// The request's machine must be the assembly's.
Rewrite rewrite_function(Arena *arena, const Linkage *linkage, uint32_t index, const Padder *padder,
                         const Request *request, Diagnostics *diagnostics);

// Adds the note that a region that was rolled back keeps its text, and why.
void rewrite_explain_roll_back(Arena *arena, RegionResult *result, const char *reason);

#endif
