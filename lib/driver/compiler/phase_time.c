// The phase that ends a trial.
#include "analysis/trip.h"
#include "driver/compiler/allocated.h"
#include "machine/gpu.h"

static void time_loops(void *context) {
  Compile *compile = context;
  Allocated allocated = allocated_read(compile);
  const Function *function = allocated.function;
  bool *timed = NEW(allocated.scratch, bool, function->loops.count);
  uint32_t simds = gpu_figures(compile->request.machine)->simds_per_cu;
  allocated_add_chosen(&allocated, 1);
  for (uint32_t i = 0; i < allocated.pieces.count; i++) {
    const Piece *piece = &allocated.pieces.items[i];
    uint32_t loop = piece->loop;
    if (loop == NONE || timed[loop] || !function->loops.items[loop].innermost)
      continue;
    timed[loop] = true;
    uint64_t clocks = (uint64_t)trip_clocks_on_cu(allocated.scratch, compile->request.machine,
                                                  piece->region, piece->order);
    compile->loop_clocks +=
        (uint32_t)(clocks * simds / MAXIMUM(allocated.surroundings.launch.waves, simds));
  }
  arena_destroy(allocated.scratch);
}

uint32_t compile_time_loops(Compile *compile, Host *host, bool has_scratch) {
  if (compile->request.choice == CHOICE_AUTO && (has_scratch || compile->times_loops))
    phase_run(compile, host, time_loops);
  return compile->loop_clocks;
}
