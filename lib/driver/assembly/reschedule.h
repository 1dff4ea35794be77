// Reschedules the functions of an assembly file, and proves the result.
#ifndef IGLP_DRIVER_ASSEMBLY_RESCHEDULE_H
#define IGLP_DRIVER_ASSEMBLY_RESCHEDULE_H

#include "driver/region.h"
#include "program/assembly.h"
#include "program/edit.h"
#include "program/image.h"

// What the model and the proof need of an assembler. A result is NULL after an error.
typedef struct Assembler {
  // Gives the instructions their sizes, offsets and bank conflicts.
  void (*place)(Arena *arena, const Assembly *assembly);
  // Writes the file with a script for each of its functions, and loads that text.
  const Assembly *(*reload)(Arena *arena, const Assembly *assembly, const EditScript *scripts,
                            Diagnostics *diagnostics);
  const Image *(*assemble)(Arena *arena, const Assembly *assembly, Diagnostics *diagnostics);
} Assembler;

typedef struct Rescheduled {
  LIST(FunctionResult) functions; // those in which there was something to do or to say
  const EditScript *scripts;      // one for each function of the file
} Rescheduled;

// `only` names one function, or is NULL. The request's machine must be the assembly's. The new text
// is loaded again and checked, and a function that fails keeps its old text, with a warning.
Rescheduled reschedule_assembly(Arena *arena, const Assembly *assembly, const Request *request,
                                const char *only, const Assembler *assembler,
                                Diagnostics *diagnostics);

#endif
