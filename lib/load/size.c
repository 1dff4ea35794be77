#include "load/size.h"

#include "isa/opcode.h"
#include "support/limits.h"
#include "support/text.h"

#include <llvm-c/Core.h>

// Of the code since the last boundary. Arithmetic is not counted, since much of it folds away.
typedef struct Tally {
  uint32_t operations, hints;
  bool has_matrix;
} Tally;

static bool is_zero(LLVMValueRef value) { return LLVMIsAConstantInt(value) && LLVMIsNull(value); }

static void count_call(Tally *tally, LLVMValueRef call) {
  size_t length;
  const char *name = LLVMGetValueName2(LLVMGetCalledValue(call), &length);
  if (!starts_with(name, "llvm.amdgcn."))
    return;
  bool barrier = starts_with(name, "llvm.amdgcn.sched.barrier");
  if ((barrier && is_zero(LLVMGetOperand(call, 0))) || strstr(name, ".s.setprio"))
    *tally = (Tally){0};
  else if (strstr(name, ".sched.") || strstr(name, ".iglp.opt"))
    tally->hints++;
  else
    tally->operations++;
  tally->has_matrix |= text_names_matrix_work(name);
}

static bool refuse(const Module *module, LLVMValueRef function, int limit, const char *what) {
  return diagnose(module->diagnostics, SEVERITY_ERROR, (Location){.file = module->input->name},
                  "in %s: a region has more than %d %s; divide it with sched_barrier(0)",
                  module_function_name(module, function), limit, what);
}

bool size_check(const Module *module, LLVMValueRef function) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    Tally tally = {0};
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
      if (LLVMIsACallInst(at))
        count_call(&tally, at);
      tally.operations += LLVMIsALoadInst(at) || LLVMIsAStoreInst(at);
      if (tally.hints > LIMIT_GROUPS)
        return refuse(module, function, LIMIT_GROUPS, "hints");
      if (tally.operations > LIMIT_REGION_INSTRUCTIONS && (tally.hints || tally.has_matrix))
        return refuse(module, function, LIMIT_REGION_INSTRUCTIONS, "instructions");
    }
  }
  return true;
}
