// On gfx1250, s_set_vgpr_msb says which 256 VGPRs an operand is among. LLVM adds it after iglp's
// last phase, and lifts it over a barrier and, wrongly, over one more instruction.
#ifndef IGLP_DRIVER_COMPILER_FINAL_VGPR_MSB_H
#define IGLP_DRIVER_COMPILER_FINAL_VGPR_MSB_H

#include "driver/compiler/final/mend.h"

// A nop for each barrier at which that other instruction would name VGPRs.
MendList vgpr_msb_mend(Arena *arena, const Function *function);

#endif
