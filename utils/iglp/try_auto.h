// Adds to `analyze`'s advice what `auto` would gain.
#ifndef IGLP_TOOL_TRY_AUTO_H
#define IGLP_TOOL_TRY_AUTO_H

#include "report/analyze.h"
#include "utils/iglp/assembly_input.h"

// The instructions of hot loops that one command may give to `auto`.
enum { AUTO_BUDGET = 4000 };

// Reschedules the hot loop of function `index`, and takes that from the budget.
void try_auto_on_assembly(Arena *arena, const Assembly *assembly, uint32_t index,
                          const Request *request, const Analysis *analysis, uint32_t *budget);

// Compiles the command's input again. The analyses are of its first compile.
void try_auto_on_module(const Invocation *invocation, AnalysisList analyses);

#endif
