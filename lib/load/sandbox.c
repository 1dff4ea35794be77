#include "load/sandbox.h"

#include <llvm-c/ErrorHandling.h>
#include <malloc.h>
#include <signal.h>
#include <sys/prctl.h>

enum { KEPT_BYTES = 32 << 20 };

// The tool's own handler would take the child back into the parent's code.
static void end_at_fatal_error(const char *reason) {
  (void)reason;
  child_fail();
}

bool sandbox_start(Child *child) {
  if (!child_start(child, NULL, NULL))
    return false;
  if (!child->id) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The model takes and frees the same megabytes for each run, and the process is short-lived.
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    LLVMResetFatalErrorHandler();
    LLVMInstallFatalErrorHandler(end_at_fatal_error);
  }
  return true;
}
