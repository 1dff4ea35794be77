// Code as it stands, run through the model: clocks, bounds, stalls and registers.
#ifndef IGLP_ANALYSIS_ANALYZE_H
#define IGLP_ANALYSIS_ANALYZE_H

#include "dag/region.h"
#include "machine/cu/launch.h"
#include "machine/gpu.h"

// The most that the latencies of one trip of all the waves may add up to.
enum { ANALYSIS_MOST_CLOCKS = INT32_MAX / 4 };

// The time for which the wave stood still before one instruction.
typedef struct Charge {
  const Issue *issue;
  Stall cause;
  int32_t clocks;
  int32_t exposed; // those of them in which the matrix pipe was idle
} Charge;

// A block of a loop that most trips skip.
typedef struct Skipped {
  const Block *block;
  Location location;
  int32_t issue_clocks; // the least that it adds to a trip that takes it
} Skipped;

// A usual trip of a loop, or all the code of a function that has no loop.
typedef struct Stretch {
  const char *name; // of its first block
  Location location;
  bool loop, innermost;
  bool too_long;  // its clocks might pass 32 bits, so it was not run
  bool staggered; // half of each workgroup runs one barrier behind the other half
  bool partial;   // the model cannot time some of its instructions
  uint32_t block_count;
  LIST(Skipped) skipped;
  Path path;
  Launch launch;
  Timeline timeline;
  Bound bound;             // zero unless asked for
  Bound busiest;           // the work of the busiest unit in a trip; zero outside a loop
  int32_t conflict_clocks; // that it would save without bank conflicts; found with the bound
  Charge *charges;         // one for each instruction
  LIST(Charge) stalls;     // those on anything but the matrix pipe, largest first
  Charge totals[STALL_COUNT];
  Pressure *live; // at each instruction
  Pressure peak;
  uint32_t spills, copies;           // spills and reloads; moves between vector registers
  const struct Agreement *agreement; // with a thread trace, or NULL
} Stretch;

typedef struct Analysis {
  const char *name;
  Location location;
  const Machine *machine;
  const Function *function; // NULL for a region
  LIST(Stretch) stretches;
  const Stretch *hot; // NULL if no loop has a matrix instruction
  Pressure allocated; // up to the highest register that is named; for virtual ones, as `peak`
  Pressure peak;      // live at once
  uint32_t occupancy; // waves on the fullest SIMD
  Occupancy launch;   // at which it is modelled
  uint32_t spills;
  uint32_t size, unread; // instructions, and as function_unread; with any unread, it has no figures
  LIST(const Instruction *) unsupported; // the first of each opcode that the model cannot time
  const char *dispatch;                  // the thread trace that it is from, or NULL
  struct Advice *advice;                 // NULL unless it was asked for
} Analysis;

// For final code, which runs as written. Bounds take most of the time. May add to its opcode table.
Analysis analyze_function(Arena *arena, const Machine *machine, const Function *function,
                          bool with_bounds);

// Gives the analysis a stretch for each path, which the caller names. The paths lead through the
// function's own instructions, of which those from `first` to `end` are surveyed.
void analyze_paths(Arena *arena, Analysis *analysis, const Function *function, uint32_t first,
                   uint32_t end, const Path *paths, const Launch *launches, uint32_t count);

// For a region's input order, with the waits and nops that it needs, and the rest of its loop.
Analysis analyze_region(Arena *arena, const Machine *machine, const Region *region);

// The launch's waves on the fullest SIMD.
static inline uint32_t analysis_simd_waves(const Analysis *analysis, Launch launch) {
  uint32_t simds = gpu_figures(analysis->machine)->simds_per_cu;
  return (launch.waves + simds - 1) / simds;
}

// Of some of a wave's clocks, the SIMD's share for that wave. Builds of different occupancy are
// compared by this.
static inline int32_t analysis_simd_clocks(const Analysis *analysis, int32_t clocks) {
  uint32_t simds = gpu_figures(analysis->machine)->simds_per_cu;
  return (int32_t)((int64_t)clocks * simds / MAXIMUM(analysis->launch.launch.waves, simds));
}

// Matrix clocks as a share of all, from 0 to 1.
static inline double stretch_efficiency(const Stretch *stretch) {
  const Timeline *timeline = &stretch->timeline;
  return timeline->clocks ? (double)timeline->matrix_clocks / timeline->clocks : 0;
}

#endif
