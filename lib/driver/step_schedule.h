// The state of the step that orders a function's regions.
#ifndef IGLP_DRIVER_STEP_SCHEDULE_H
#define IGLP_DRIVER_STEP_SCHEDULE_H

#include "driver/step.h"

typedef struct Task {
  const Span *span;
  Region *region;
  bool chosen;
} Task;

typedef struct Step {
  Compile *compile;
  Arena *scratch;
  Function *function; // with each region in the order chosen so far
  Surroundings surroundings;
  const uint32_t *former_ids;
  Pressure occupancy_limit, spill_limit;
  LIST(Task) tasks; // one for each of the compile's results
} Step;

RegionResult step_solve_task(const Step *step, const Task *task, const Request *request,
                             Diagnostics *diagnostics);

// Sees to it that the allocator stays within the VGPRs that the orders were made for. It may change
// the results.
void step_fit_into_vgprs(Step *step);

#endif
