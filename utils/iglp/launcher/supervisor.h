// The process that outlives the launcher's work, to clean up after it however it ends.
#ifndef IGLP_TOOL_LAUNCHER_SUPERVISOR_H
#define IGLP_TOOL_LAUNCHER_SUPERVISOR_H

#include "launch.h"

// Runs `work`, which returns a status as waitpid gives it, in a child process, and ends as that
// did: with its status, or by its signal. If iglp itself crashes, the compiler runs without it.
_Noreturn void supervise(Launcher *launcher, int (*work)(Launcher *launcher));

#endif
