#include <llvm/Target/TargetMachine.h>

extern "C" {
#include "llvm-plugin/bridge/target.h"
}

void bridge_target_options(LLVMOpaqueTargetMachine *machine, bool fuses, bool traps) {
  llvm::TargetOptions &options = reinterpret_cast<llvm::TargetMachine *>(machine)->Options;
  options.AllowFPOpFusion = fuses ? llvm::FPOpFusion::Fast : llvm::FPOpFusion::Standard;
  options.TrapUnreachable = traps;
}
