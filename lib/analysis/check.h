// The checker of final code: missing wait states and waits, along every path of a function.
#ifndef IGLP_ANALYSIS_CHECK_H
#define IGLP_ANALYSIS_CHECK_H

#include "analysis/finding.h"
#include "machine/machine.h"
#include "program/assembly.h"

typedef enum CheckOption {
  CHECK_EXCESS = 1 << 0,   // list the findings of that kind too
  CHECK_CAUTIOUS = 1 << 1, // apply the rules that LLVM 22 does without
  // For a person. What only LLVM asks for is then a warning, and no path is followed that two
  // branches on one condition exclude.
  CHECK_GRADED = 1 << 2,
  CHECK_XNACK_ON = 1 << 3, // the target says so, and does not merely allow it
} CheckOption;

// The options by which a person's file is judged.
uint32_t check_grading(const Assembly *assembly);

// In the order of the instructions.
FindingList check_function(Arena *arena, const Machine *machine, const Function *function,
                           uint32_t options);

// The first instruction for which a missing wait is an error, or NULL.
const Instruction *check_missing_wait(Arena *arena, const Machine *machine,
                                      const Function *function);

// The same for the selected functions of a file, each with its callees. The result is by function:
// one that is not selected may still get what a caller causes in it.
FindingList *check_with_calls(Arena *arena, const Machine *machine, FunctionList functions,
                              const bool *selected, uint32_t options);

// Says for each breach of a rule whether the original of an edited function lacks it, and makes
// errors of those.
const bool *findings_raise_new(Arena *arena, FindingList findings, FindingList original);

uint32_t findings_count(FindingList findings, Severity severity);

// Why the model does not know all that an instruction needs or does; NULL if it does.
const char *check_unmodelled(const Machine *machine, const Instruction *instruction);

#endif
