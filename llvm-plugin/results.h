// How a program that is linked with the plugin gets the results of a compile.
#ifndef IGLP_LLVM_PLUGIN_RESULTS_H
#define IGLP_LLVM_PLUGIN_RESULTS_H

#include "driver/region.h"

#include <llvm-c/Types.h>

// A function with this attribute sends its result to the context's diagnostic handler, in place of
// remarks and of the error under "iglp-strict". Options travel as the attributes "iglp-NAME".
#define RESULT_ATTRIBUTE "iglp-send-result"
// With this value, the result has its notes and its clocks too.
#define RESULT_EXPLAINED "explained"
// The passes leave a function with this attribute to LLVM, hints included.
#define DISABLE_ATTRIBUTE "iglp-disable"

// NULL if the diagnostic is of another kind. Otherwise the result lives in `*arena`, which the
// caller must destroy.
const FunctionResult *bridge_take_result(LLVMDiagnosticInfoRef diagnostic, Arena **arena);

#endif
