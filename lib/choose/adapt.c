#include "choose/adapt.h"

#include "isa/opcode.h"
#include "support/text.h"

#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>

#define WITH_LENGTH(literal) literal, sizeof(literal) - 1

bool adapt_knows_intrinsics(const Module *module) {
  for (LLVMValueRef function = LLVMGetFirstFunction(module->code); function;
       function = LLVMGetNextFunction(function)) {
    const char *name = module_function_name(module, function);
    if (starts_with(name, "llvm.") && !LLVMGetIntrinsicID(function) && LLVMGetFirstUse(function))
      return diagnose(module->diagnostics, SEVERITY_ERROR, (Location){0}, "unknown intrinsic %s",
                      name);
  }
  return true;
}

bool adapt_implies_version_4(const Module *module) {
  return LLVMGetNamedMetadataNumOperands(module->code, "llvm.ident") &&
         !LLVMGetModuleFlag(module->code, WITH_LENGTH("amdhsa_code_object_version"));
}

static void run_passes(const Module *module, const char *passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(module->code, passes, module->target, options);
  if (error)
    LLVMConsumeError(error);
  LLVMDisposePassBuilderOptions(options);
}

static bool is_kernel(LLVMValueRef function) {
  return LLVMGetFunctionCallConv(function) == LLVMAMDGPUKERNELCallConv;
}

void adapt_inline(const Module *module) {
  unsigned never = LLVMGetEnumAttributeKindForName(WITH_LENGTH("noinline"));
  LLVMAttributeRef always = LLVMCreateEnumAttribute(
      module->context, LLVMGetEnumAttributeKindForName(WITH_LENGTH("alwaysinline")), 0);
  bool marked = false;
  for (LLVMValueRef function = NULL; (function = module_next_function(module, function));)
    if (!is_kernel(function) &&
        !LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, never)) {
      LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, always);
      marked = true;
    }
  if (marked)
    run_passes(module, "always-inline");
}

// The function's instruction after `at`, or its first if that is NULL.
static LLVMValueRef next_instruction(LLVMValueRef function, LLVMValueRef at) {
  if (at && LLVMGetNextInstruction(at))
    return LLVMGetNextInstruction(at);
  LLVMBasicBlockRef block =
      at ? LLVMGetNextBasicBlock(LLVMGetInstructionParent(at)) : LLVMGetFirstBasicBlock(function);
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

static bool has_matrix_work(const Module *module, LLVMValueRef function) {
  for (LLVMValueRef at = NULL; (at = next_instruction(function, at));) {
    if (!LLVMIsACallInst(at))
      continue;
    LLVMValueRef callee = LLVMGetCalledValue(at);
    size_t length;
    const char *text = LLVMIsAInlineAsm(callee) ? LLVMGetInlineAsmAsmString(callee, &length)
                                                : LLVMGetValueName2(callee, &length);
    if (length && text_names_matrix_work(arena_string(module->arena, text, length)))
      return true;
  }
  return false;
}

void adapt_trim(const Module *module) {
  LIST(LLVMValueRef) needless = {0};
  size_t length;
  LLVMGetModuleInlineAsm(module->code, &length); // whose macros may hide matrix instructions
  for (LLVMValueRef function = NULL; (function = module_next_function(module, function));) {
    if (length || !is_kernel(function))
      return;
    if (!LLVMGetFirstUse(function) && !has_matrix_work(module, function))
      APPEND(module->arena, &needless, function);
  }
  for (uint32_t i = 0; i < needless.count; i++)
    LLVMDeleteFunction(needless.items[i]);
}

// A fence's annotation is a key and a value, or a list of such pairs. Without the new key, a fence
// for LDS alone would wait for global memory too.
static void upgrade_fence_keys(const Module *module, LLVMValueRef node) {
  unsigned count = LLVMGetMDNodeNumOperands(node), length = 0;
  LLVMValueRef *operands = NEW(module->arena, LLVMValueRef, count);
  LLVMGetMDNodeOperands(node, operands);
  const char *key = count ? LLVMGetMDString(operands[0], &length) : NULL;
  if (key && strcmp(arena_string(module->arena, key, length), "amdgpu-as") == 0)
    LLVMReplaceMDNodeOperandWith(
        node, 0, LLVMMDStringInContext2(module->context, WITH_LENGTH("amdgpu-synchronize-as")));
  for (unsigned i = 0; !key && i < count; i++)
    upgrade_fence_keys(module, operands[i]);
}

void adapt_upgrade(const Module *module) {
  unsigned annotation = LLVMGetMDKindIDInContext(module->context, WITH_LENGTH("mmra"));
  bool has_inferred_inputs = false;
  for (LLVMValueRef function = NULL; (function = module_next_function(module, function));) {
    has_inferred_inputs |= module_attribute(module, function, "amdgpu-no-hostcall-ptr") ||
                           module_attribute(module, function, "amdgpu-no-multigrid-sync-arg");
    // Without this, half of the registers are set aside as AGPRs, and accumulators are copied.
    if (module_attribute(module, function, "amdgpu-no-agpr"))
      module_set_attribute(module, function, "amdgpu-agpr-alloc", "0");
    for (LLVMValueRef at = NULL; (at = next_instruction(function, at));)
      if (LLVMIsAFenceInst(at) && LLVMGetMetadata(at, annotation))
        upgrade_fence_keys(module, LLVMGetMetadata(at, annotation));
  }
  // Older code generators found out for themselves which inputs a kernel does without. LLVM 22
  // leaves that to the optimiser, and would ask the runtime for them all.
  if (!has_inferred_inputs)
    run_passes(module, "amdgpu-attributor");
}
