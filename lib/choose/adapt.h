// Makes another compiler's optimised IR fit for LLVM 22's code generator.
#ifndef IGLP_CHOOSE_ADAPT_H
#define IGLP_CHOOSE_ADAPT_H

#include "load/module.h"

// False after an error: LLVM would take a newer version's intrinsic for a function of that name.
bool adapt_knows_intrinsics(const Module *module);

// Whether it is from a clang so old that it names no code object version, and means 4.
bool adapt_implies_version_4(const Module *module);

// Inlines all that is not `noinline`.
void adapt_inline(const Module *module);

// Deletes the kernels without a matrix instruction, since the host's code for them is kept. A file
// with other functions stays whole: it may have to replace the host's.
void adapt_trim(const Module *module);

// Gives LLVM 22 what an older LLVM spelled otherwise, or found out for itself.
void adapt_upgrade(const Module *module);

#endif
