// The instructions of an assembly file that must stay where they are.
#ifndef IGLP_EMIT_PINS_H
#define IGLP_EMIT_PINS_H

#include "driver/function.h"
#include "load/assembly.h"

// Marks them as boundaries, and returns the spans between the boundaries. `notes` gets the reasons
// for those that stand among the code that the request is meant for. An object has no `origins`.
SpanList pins_cut(Arena *arena, const Request *request, const Origin *origins, Function *function,
                  StringList *notes);

#endif
