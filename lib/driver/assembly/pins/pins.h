// The instructions of an assembly file that must stay where they are.
#ifndef IGLP_DRIVER_ASSEMBLY_PINS_PINS_H
#define IGLP_DRIVER_ASSEMBLY_PINS_PINS_H

#include "driver/assembly/linkage.h"
#include "driver/function.h"

// Marks them as boundaries in `function`, a copy of the file's function `index`, and returns the
// spans between the boundaries. `notes` gets the reasons for those that stand among the code that
// the request is meant for.
SpanList pins_cut(Arena *arena, const Request *request, const Linkage *linkage, uint32_t index,
                  const Gates *gates, Function *function, StringList *notes);

#endif
