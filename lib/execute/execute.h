// Runs a workgroup's waves, each in turn until it meets a barrier.
#ifndef IGLP_EXECUTE_EXECUTE_H
#define IGLP_EXECUTE_EXECUTE_H

#include "execute/state.h"

// Hears of each instruction that computes or moves data.
typedef struct Watcher {
  void *context;
  void (*before)(void *context, const Execution *execution, const Wave *wave, const Action *action);
  void (*after)(void *context, const Execution *execution, const Wave *wave, const Action *action);
} Watcher;

// Until all waves have ended or the run is stopped. `watcher` may be NULL.
void execute(Execution *execution, uint32_t most_steps, const Watcher *watcher);

#endif
