// What a compiled function takes of the GPU, and whether that is worse than another compile of it.
#ifndef IGLP_DRIVER_COMPILER_FOOTPRINT_H
#define IGLP_DRIVER_COMPILER_FOOTPRINT_H

#include "machine/machine.h"

// After register allocation, with the functions that it calls.
typedef struct Footprint {
  uint32_t vgprs, agprs, sgprs; // one more than the highest of each that is used
  uint32_t scratch_bytes;
  uint32_t clocks; // as compile_time_loops gives them
  // What the function declares, as in Function.
  uint32_t workgroup_size, lds_bytes, most_waves;
} Footprint;

typedef enum Harm {
  HARM_NONE,
  HARM_WAVES,
  HARM_SCRATCH,
  HARM_FAILURE, // the compile ends in an error or a crash
} Harm;

// On a SIMD.
uint32_t footprint_waves(const Machine *machine, const Footprint *footprint);

// Whether the worst harm that it could do, against any other compile, is no more than `tolerated`.
bool footprint_is_safe(const Machine *machine, const Footprint *footprint, Harm tolerated);

// NULL stands for a compile that failed. Nothing is worse than that.
Harm footprint_harm(const Machine *machine, const Footprint *ours, const Footprint *theirs);

// What ours does, such as "needs 16 bytes of scratch, against 0".
const char *footprint_describe_harm(Arena *arena, const Machine *machine, const Footprint *ours,
                                    const Footprint *theirs);

#endif
