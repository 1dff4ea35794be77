// Fits a function into the VGPRs that its occupancy allows.
#ifndef IGLP_DRIVER_COMPILER_DRAFT_VGPRS_H
#define IGLP_DRIVER_COMPILER_DRAFT_VGPRS_H

#include "driver/compiler/draft/draft.h"

// Finds a limit for the allocator and, near it, a packing. For that it may solve regions again.
// False if it sought a VGPR for each value in vain.
bool vgprs_fit(Draft *draft);

// Gives the draft this function in place of its own, if that fits with its orders as they are.
bool vgprs_refit(Draft *draft, Function *function);

// Whether the function has so many registers to spare that the allocator cannot do worse than
// `tolerated` with it.
bool vgprs_are_ample(const Draft *draft, Harm tolerated);

// Whether the code of that trial is harmless, whatever the allocator makes of the compiler's own.
bool vgprs_outdo_compiler(const Draft *draft, const Footprint *ours, Harm tolerated);

// Tells the host what vgprs_fit found.
void vgprs_guide_allocator(const Draft *draft);

#endif
