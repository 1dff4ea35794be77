// One function on its way through a compiler, which calls these steps in order.
#ifndef IGLP_DRIVER_COMPILE_H
#define IGLP_DRIVER_COMPILE_H

#include "driver/function.h"
#include "driver/host.h"
#include "driver/region.h"

// What the compiler knows of the function before iglp looks at it.
typedef struct Subject {
  const char *name, *cpu;
  Options options;
  uint32_t wave_size;
  bool xnack_off;
  bool kernel;    // any other function must save some of the registers that it takes
  bool optimised; // false under optnone
} Subject;

typedef struct Compile {
  Arena *arena;
  const HostCalls *calls;
  Subject subject;
  Request request;
  bool active;    // there is work left for the later steps
  bool edited;    // the function is no longer what the compiler alone would have made
  SpanList spans; // as they were before the compiler's scheduler ran
  FunctionResult result;
  Diagnostics diagnostics;
  Host *host; // during a step
} Compile;

// NULL when memory is exhausted. Destroying its arena ends it.
Compile *compile_create(const HostCalls *calls, const Subject *subject);

// Before the compiler's scheduler: takes the hints out, and joins chains of accumulators.
void compile_prepare(Compile *compile, Host *host);
// After the compiler's scheduler: orders the regions, and moves values to AGPRs.
void compile_schedule(Compile *compile, Host *host);
// After register allocation: fits in what that added, pins the order, and confirms the verdicts.
void compile_settle(Compile *compile, Host *host);

#endif
