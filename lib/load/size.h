// The limits on a region, applied to IR: LLVM can take minutes to compile what is past them.
#ifndef IGLP_LOAD_SIZE_H
#define IGLP_LOAD_SIZE_H

#include "load/module.h"

// False after an error: a region with hints or matrix instructions is too large to schedule.
bool size_check(const Module *module, LLVMValueRef function);

#endif
