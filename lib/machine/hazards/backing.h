// Which breaches of a rule AMD's guides or a failure on hardware back, and which LLVM alone minds.
#ifndef IGLP_MACHINE_HAZARDS_BACKING_H
#define IGLP_MACHINE_HAZARDS_BACKING_H

#include "machine/hazards/hazard.h"

// `actors` and `operand` are the consumer's. The operand has no cells where the rule is about the
// whole instruction.
bool hazard_is_backed(const HazardRule *rule, const Instruction *producer,
                      const Instruction *consumer, const Operand *operand);

// Whether a matrix instruction's result has had its `required` wait states by the time that the
// consumer issues, since an instruction between them cannot start until the matrix pipe is free.
// Both are of one array, with no branch between them.
bool hazard_is_outlasted(const Machine *machine, const Instruction *producer,
                         const Instruction *consumer, uint32_t required);

Authority hazard_authority(const Machine *machine, Hazard hazard);

#endif
