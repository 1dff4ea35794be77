// One function on its way through a compiler, which calls these phases in order.
#ifndef IGLP_DRIVER_COMPILER_COMPILE_H
#define IGLP_DRIVER_COMPILER_COMPILE_H

#include "driver/compiler/final/fences.h"
#include "driver/compiler/host.h"
#include "driver/function.h"
#include "driver/region.h"

typedef enum Treatment {
  TREAT_FULLY,
  TREAT_HINTS_ONLY, // take the hints out, and leave the rest to the compiler
  TREAT_NOT_AT_ALL,
} Treatment;

// What the compiler knows of the function before iglp looks at it.
typedef struct Subject {
  const char *name, *cpu;
  Options options;
  uint32_t wave_size;
  bool xnack_off;
  bool kernel;    // any other function must save some of the registers that it takes
  bool optimised; // false under optnone
  bool allocated; // false if the compiler will stop before it has allocated the registers
  bool has_debug_info;
  bool explained; // someone will read the notes
  Treatment treatment;
  const char *withdrawn; // why the function lost its hints before it got here, or NULL
  const char *obstacle;  // why the phases cannot run in this compile, or NULL
  // An opcode that the compiler lacks or describes otherwise than iglp expects, or NULL.
  const char *unexpected_opcode;
} Subject;

typedef struct Compile {
  Arena *arena;
  const HostCalls *calls;
  Subject subject;
  Request request;
  bool active;          // there is work left for the later phases
  bool settles;         // regions are marked for the phase after allocation, or `refines` is set
  bool refines;         // nothing is marked, and that phase takes the regions that `auto` would
  bool times_loops;     // this is a trial whose loops are to be timed, even without scratch
  uint32_t loop_clocks; // the result of compile_time_loops
  SpanList spans;       // as they were before the compiler's scheduler ran
  const Fence *fences;  // by the ids that the host remembers, or NULL
  const Footprint *unscheduled; // with its hints erased, if the survey has tried that; else NULL
  FunctionResult result;
  Diagnostics diagnostics;
  Host *host; // during a phase
} Compile;

// NULL when memory is exhausted. Destroying its arena ends it.
Compile *compile_create(const HostCalls *calls, const Subject *subject);

// Before the compiler's scheduler: takes the hints out.
void compile_prepare(Compile *compile, Host *host);
// After the compiler's scheduler: orders the regions and edits the registers, if a trial shows
// that this does no harm.
void compile_schedule(Compile *compile, Host *host);
// After register allocation, in a trial: the clocks that a SIMD takes for a trip of each innermost
// loop with matrix instructions, in all. 0 where nobody will ask.
uint32_t compile_time_loops(Compile *compile, Host *host, bool has_scratch);
// After register allocation: fits in what that added, pins the order, and confirms the verdicts.
void compile_settle(Compile *compile, Host *host);
// After the compiler's last scheduler: under `auto`, refines the regions that have kept the
// compiler's order. On allocated registers no order can change their number.
void compile_finish(Compile *compile, Host *host);
// Once fences have become waits: notes those, since the compiler may drop one that is needed.
void compile_note_fences(Compile *compile, Host *host);
// After the compiler's last pass for waits and nops: adds those that are still missing.
void compile_mend(Compile *compile, Host *host);

#endif
