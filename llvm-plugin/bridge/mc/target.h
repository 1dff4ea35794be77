// What the files behind mc.h share.
#ifndef IGLP_BRIDGE_MC_TARGET_H
#define IGLP_BRIDGE_MC_TARGET_H

#include "llvm-plugin/bridge/mc.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

struct McTarget {
  const llvm::Target *target = nullptr;
  llvm::Triple triple;
  llvm::MCTargetOptions options;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCInstrInfo> opcodes;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCInstPrinter> printer;
  std::unique_ptr<llvm::MCAsmInfo> disassemblerSyntax;
  std::unique_ptr<llvm::MCContext> disassemblerContext;
  std::unique_ptr<llvm::MCDisassembler> disassembler;
  llvm::MCInst decoded;
  llvm::SmallString<128> text;
  unsigned setBankOpcode = 0, firstVgpr = 0; // looked up when first needed

  std::unique_ptr<llvm::MCInstPrinter> createPrinter() const;
  void copyInstruction(const llvm::MCInst &from, McInstruction &to,
                       llvm::function_ref<uint32_t(const llvm::MCSymbol &)> numberSymbol);
};

inline bool isDebugSection(llvm::StringRef name) {
  return name.starts_with(".debug") || name.starts_with(".zdebug") || name == ".eh_frame";
}

void copyKernelFacts(llvm::msgpack::Document &metadata, McKernelFact *take, void *context);

#endif
