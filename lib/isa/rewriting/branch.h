// The branches that test SCC, VCC or EXEC.
#ifndef IGLP_ISA_REWRITING_BRANCH_H
#define IGLP_ISA_REWRITING_BRANCH_H

#include "isa/instruction.h"

// The one that is taken exactly when this is not; OP_OTHER if this is no such branch.
Operation branch_opposite(Operation branch);

// As assembly spells one of them.
const char *branch_mnemonic(Operation branch);

#endif
