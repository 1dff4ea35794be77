// The phase after the compiler's last scheduler.
#include "driver/compiler/allocated.h"

// A pinned instruction is a region of its own, so only the last scheduler's orders are left to
// refine.
static void finish(void *context) {
  Compile *compile = context;
  if (!allocated_has_work_left(compile))
    return;
  compile->calls->split_clusters(compile->host);
  Allocated allocated = allocated_read(compile);
  allocated.former_ids = compile->calls->recall_ids(compile->host, allocated.scratch);
  allocated_add_chosen(&allocated, 2);
  allocated_refine(&allocated);
  allocated_apply(&allocated, false);
}

void compile_finish(Compile *compile, Host *host) { phase_run(compile, host, finish); }
