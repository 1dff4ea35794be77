// Writes one assembly file from the functions of several, for the host compiler's assembler.
#ifndef IGLP_CHOOSE_MERGE_H
#define IGLP_CHOOSE_MERGE_H

#include "choose/parts.h"
#include "support/text.h"

// Where a function's code comes from.
typedef enum Source {
  SOURCE_OWN,         // the host compiler
  SOURCE_RESCHEDULED, // the same text, reordered
  SOURCE_COMPILED,    // iglp's compile of the same IR
  SOURCE_COUNT
} Source;

// Whether the guest's kernel needs no symbol that the host's does without. It must have no call.
bool merge_can_graft(const Parts *host, const Parts *guest, const char *name);

// The host's file, files[SOURCE_OWN], with each of its functions from its source. That file must
// have the function, and for SOURCE_COMPILED it must be a kernel in both.
Text merge_functions(const Parts files[SOURCE_COUNT], const Source *sources);

// The guest's whole file, without the directives that the host shows no sign of knowing.
Text merge_whole(const Parts *host, const Parts *guest);

#endif
