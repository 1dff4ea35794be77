// From an instruction to its action.
#ifndef IGLP_ISA_SEMANTICS_DECODE_H
#define IGLP_ISA_SEMANTICS_DECODE_H

#include "isa/semantics/action.h"

// For an instruction of assembly, an object or a trace. What has no semantics is a scramble.
Action action_decode(ActionDecoder *decoder, const Instruction *instruction);

#endif
