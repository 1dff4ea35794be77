// The options of a target machine that LLVM-C cannot set.
#ifndef IGLP_BRIDGE_TARGET_H
#define IGLP_BRIDGE_TARGET_H

#include <stdbool.h>

struct LLVMOpaqueTargetMachine;

// As llc's -fp-contract=fast and -trap-unreachable.
void bridge_target_options(struct LLVMOpaqueTargetMachine *machine, bool fuses, bool traps);

#endif
