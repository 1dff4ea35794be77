// Where the link makes the device code, the driver runs its steps itself, since it writes files for
// them that -### does not show. It only finds a stand-in for its linker, which is `iglp cc lld`.
#ifndef IGLP_TOOL_LAUNCHER_STAND_IN_H
#define IGLP_TOOL_LAUNCHER_STAND_IN_H

#include "launch.h"

// Whether the step links HIP device code, or may run a linker that does.
bool stand_in_suits(StringList step);

// Runs the launcher's command, and returns its status.
int stand_in_run(Launcher *launcher, StepList steps);

#endif
