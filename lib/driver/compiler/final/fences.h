// The waits that fences ask for. LLVM drops such a wait if nothing is in flight when it
// first comes to it, and does not look again once it knows what a loop's back edge brings.
#ifndef IGLP_DRIVER_COMPILER_FINAL_FENCES_H
#define IGLP_DRIVER_COMPILER_FINAL_FENCES_H

#include "driver/compiler/final/mend.h"

// What must be complete before an access or a barrier.
typedef struct Fence {
  uint8_t counters; // all operations on these
  bool dma;         // all loads to LDS
} Fence;

// For each instruction of the code as it is before LLVM weighs its waits. NULL if none is at risk.
const Fence *fences_find(Arena *arena, WaitEncoding encoding, const Function *function);

// The waits that the final code has lost. `former_ids` leads from its instructions to `fences`.
MendList fences_mend(Arena *arena, WaitEncoding encoding, const Function *function,
                     const Fence *fences, const uint32_t *former_ids);

#endif
