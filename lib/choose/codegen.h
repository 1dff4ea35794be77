// LLVM's code generator, set up as another compiler has set up its own.
#ifndef IGLP_CHOOSE_CODEGEN_H
#define IGLP_CHOOSE_CODEGEN_H

#include "load/module.h"

// `flags` are llc's -O1 to -O3, -mattr=FEATURES, -fp-contract=fast and -trap-unreachable; opt's
// -always-inline, here for all that is not `noinline`; and any option of LLVM's own, which stays
// set in this process. One that LLVM 22 does not know is passed over. False after an error.
bool codegen_configure(Module *module, StringList flags);

#endif
