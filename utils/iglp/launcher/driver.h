// A compiler's command line, run with iglp as the back end for its HIP device code.
#ifndef IGLP_TOOL_LAUNCHER_DRIVER_H
#define IGLP_TOOL_LAUNCHER_DRIVER_H

#include "launch.h"

// The launcher's work, where its command is a clang driver, a wrapper of one, or anything else.
int driver_launch(Launcher *launcher);

#endif
