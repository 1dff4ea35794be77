// The phase after the compiler's last scheduler.
#include "driver/compiler/allocated.h"

// A pinned instruction is a region of its own, so only LLVM's orders are left to refine.
static void finish(void *context) {
  Compile *compile = context;
  bool left = false;
  for (uint32_t i = 0; i < compile->result.regions.count; i++)
    left |= !region_is_ordered(&compile->result.regions.items[i]) &&
            !compile->result.regions.items[i].at_limit;
  if (!left || compile->request.choice != CHOICE_AUTO)
    return;
  compile->calls->split_clusters(compile->host);
  Allocated allocated = allocated_read(compile);
  allocated_add_chosen(&allocated, 2);
  allocated_refine(&allocated);
  allocated_apply(&allocated, false);
}

void compile_finish(Compile *compile, Host *host) { phase_run(compile, host, finish); }
