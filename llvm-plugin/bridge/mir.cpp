#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Target/TargetLoweringObjectFile.h>
#include <llvm/Target/TargetMachine.h>

extern "C" {
#include "llvm-plugin/bridge/mir.h"
}

using namespace llvm;

struct Mir {
  std::unique_ptr<MIRParser> parser;
  std::unique_ptr<MachineModuleInfoWrapperPass> functions;
};

static TargetMachine &unwrap(LLVMTargetMachineRef machine) {
  return *reinterpret_cast<TargetMachine *>(machine);
}

Mir *bridge_mir_open(LLVMContextRef context, const char *name, const char *text, size_t size,
                     LLVMModuleRef *module) {
  auto *mir = new Mir;
  mir->parser = createMIRParser(MemoryBuffer::getMemBuffer({text, size}, name), *unwrap(context));
  *module = mir->parser ? wrap(mir->parser->parseIRModule().release()) : nullptr;
  return mir;
}

void bridge_mir_close(Mir *mir) { delete mir; }

bool bridge_mir_read_functions(Mir *mir, LLVMModuleRef module, LLVMTargetMachineRef machine,
                               uint32_t stages[MIR_STAGE_COUNT]) {
  mir->functions = std::make_unique<MachineModuleInfoWrapperPass>(&unwrap(machine));
  MachineModuleInfo &info = mir->functions->getMMI();
  unwrap(machine).getObjFileLowering()->Initialize(info.getContext(), unwrap(machine));
  if (mir->parser->parseMachineFunctions(*unwrap(module), info))
    return false;
  for (const Function &function : *unwrap(module)) {
    if (const MachineFunction *code = info.getMachineFunction(function)) {
      const MachineFunctionProperties &is = code->getProperties();
      stages[is.hasIsSSA() ? MIR_SSA : is.hasNoVRegs() ? MIR_ALLOCATED : MIR_BEFORE_ALLOCATION]++;
    }
  }
  return true;
}

LLVMMemoryBufferRef bridge_mir_emit(Mir *mir, LLVMModuleRef module, LLVMTargetMachineRef machine) {
  SmallString<0> assembly;
  raw_svector_ostream stream(assembly);
  {
    legacy::PassManager passes;
    if (unwrap(machine).addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile,
                                            true, mir->functions.release()))
      return nullptr;
    passes.run(*unwrap(module));
  }
  return wrap(MemoryBuffer::getMemBufferCopy(assembly).release());
}
