// A child process for work in LLVM that may crash.
#ifndef IGLP_LOAD_SANDBOX_H
#define IGLP_LOAD_SANDBOX_H

#include "support/child.h"

// As child_start. The child prints nothing, and ends at a fatal error of LLVM or with its parent.
bool sandbox_start(Child *child);

#endif
