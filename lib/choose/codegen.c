#include "choose/codegen.h"

#include "choose/adapt.h"
#include "llvm-plugin/bridge/target.h"
#include "support/text.h"

#include <llvm-c/Core.h>
#include <llvm-c/Support.h>

bool codegen_configure(Module *module, StringList flags) {
  if (!adapt_knows_intrinsics(module))
    return false;
  LLVMCodeGenOptLevel level = LLVMCodeGenLevelAggressive;
  Text features = {.arena = module->arena};
  bool fuses = false, traps = false, inlines = false;
  StringList words = {0};
  APPEND(module->arena, &words, "iglp");
  if (adapt_implies_version_4(module))
    APPEND(module->arena, &words, "-amdhsa-code-object-version=4");
  for (uint32_t i = 0; i < flags.count; i++) {
    const char *flag = flags.items[i];
    if (starts_with(flag, "-O") && flag[2] >= '1' && flag[2] <= '3' && !flag[3])
      level = (LLVMCodeGenOptLevel)(flag[2] - '0');
    else if (starts_with(flag, "-mattr="))
      text_print(&features, "%s%s", features.length ? "," : "", flag + strlen("-mattr="));
    else if (strcmp(flag, "-fp-contract=fast") == 0)
      fuses = true;
    else if (strcmp(flag, "-trap-unreachable") == 0)
      traps = true;
    else if (strcmp(flag, "-always-inline") == 0)
      inlines = true;
    else if (!starts_with(flag + strspn(flag, "-"), "load=")) // a plugin for the other LLVM
      APPEND(module->arena, &words, flag);
  }
  LLVMParseCommandLineOptions((int)words.count, words.items, NULL);
  LLVMTargetMachineRef usual = module->target;
  module->target = LLVMCreateTargetMachine(
      LLVMGetTargetMachineTarget(usual), LLVMGetTarget(module->code), module->cpu,
      text_string(&features), level, LLVMRelocPIC, LLVMCodeModelDefault);
  LLVMDisposeTargetMachine(usual);
  LLVMSetTargetMachineAsmVerbosity(module->target, true);
  bridge_target_options(module->target, fuses, traps);
  if (inlines)
    adapt_inline(module);
  adapt_trim(module);
  adapt_upgrade(module);
  return true;
}
