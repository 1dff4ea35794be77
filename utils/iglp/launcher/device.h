// The step in which clang makes the device code of a HIP file for one processor.
#ifndef IGLP_TOOL_LAUNCHER_DEVICE_H
#define IGLP_TOOL_LAUNCHER_DEVICE_H

#include "launch.h"

// Whether it compiles HIP for an AMD GPU; and whether it does so as far as assembly or an object.
bool device_compiles(StringList step);
bool device_makes_code(StringList step);

bool device_optimises(StringList step);

// The file that it reads.
static inline const char *device_input(StringList step) { return step.items[step.count - 1]; }

// Whether it reads source text, and whether that text, preprocessed, may have a matrix instruction.
bool device_reads_source(StringList step);
bool device_may_have_matrix_work(Launcher *launcher, StringList step);

typedef enum DeviceEnd {
  DEVICE_PLAIN,  // it has no matrix loop, and has written nothing
  DEVICE_CHOSEN, // it has one, and the output is written
  DEVICE_UNMET,  // a hint is unmet under --strict
  DEVICE_FAILED,
} DeviceEnd;

// Does the step's work, with the chosen code. Appends what the step itself would print. Where there
// is no matrix loop, `rest` becomes the command that finishes the step, and prints nothing new.
DeviceEnd device_run(Launcher *launcher, StringList step, Text *output, Text *errors,
                     StringList *rest);

#endif
