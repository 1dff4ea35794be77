// The instructions that need nothing but a wave's registers.
#ifndef IGLP_EXECUTE_ALU_ALU_H
#define IGLP_EXECUTE_ALU_ALU_H

#include "execute/registers.h"

// For the verbs from VERB_MOVE to VERB_SCRAMBLE_WIDE, and VERB_INDEX.
void alu_execute(Registers *registers, const Action *action);

// One value combined with another by an atomic. `compared` is for compare and swap.
uint64_t alu_atomic(const Action *action, uint64_t old, uint64_t data, uint64_t compared);

#endif
