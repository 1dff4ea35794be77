// The AMDGPU target's descriptions, printer and disassembler.
#include "llvm-plugin/bridge/mc/target.h"

extern "C" {
#include "isa/operation.h"
}

#include <llvm-c/Target.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/Support/Casting.h>

#include <array>
#include <mutex>

using namespace llvm;

McTarget *mc_target_create(const char *triple, const char *cpu, const char *features) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmParser();
    LLVMInitializeAMDGPUDisassembler();
  });
  auto result = std::make_unique<McTarget>();
  result->triple = Triple(triple);
  std::string error;
  const Target *target = result->target = TargetRegistry::lookupTarget(result->triple, error);
  if (!target || !result->triple.isAMDGCN())
    return nullptr;
  // Given an unknown name, LLVM would print a warning and carry on.
  result->subtarget.reset(target->createMCSubtargetInfo(result->triple, "", ""));
  if (!result->subtarget->isCPUStringValid(cpu))
    return nullptr;
  result->subtarget.reset(target->createMCSubtargetInfo(result->triple, cpu, features));
  result->registers.reset(target->createMCRegInfo(result->triple));
  result->syntax.reset(
      target->createMCAsmInfo(*result->registers, result->triple, result->options));
  result->opcodes.reset(target->createMCInstrInfo());
  result->printer = result->createPrinter();
  return result.release();
}

void mc_target_destroy(McTarget *target) { delete target; }

uint32_t mc_opcode_count(const McTarget *target) { return target->opcodes->getNumOpcodes(); }

uint32_t mc_register_count(const McTarget *target) { return target->registers->getNumRegs(); }

const char *mc_register_name(const McTarget *target, uint32_t number) {
  return target->registers->getName(number);
}

McOpcode mc_describe_opcode(const McTarget *target, uint32_t number) {
  const MCInstrDesc &description = target->opcodes->get(number);
  McOpcode opcode = {};
  opcode.name = target->opcodes->getName(number).data();
  opcode.llvm_flags = description.TSFlags;
  opcode.loads = description.mayLoad();
  opcode.stores = description.mayStore();
  opcode.branches = description.isBranch();
  opcode.ends_flow = description.isBarrier();
  opcode.calls = description.isCall();
  opcode.operand_count = std::min<unsigned>(description.getNumOperands(), MC_MOST_OPERANDS);
  opcode.result_count = description.getNumDefs();
  for (unsigned i = 0; i < MC_MOST_OPERANDS; i++)
    opcode.tied_to[i] = static_cast<int8_t>(description.getOperandConstraint(i, MCOI::TIED_TO));
  opcode.implicit_reads = description.implicit_uses().data();
  opcode.implicit_read_count = description.implicit_uses().size();
  opcode.implicit_writes = description.implicit_defs().data();
  opcode.implicit_write_count = description.implicit_defs().size();
  return opcode;
}

std::unique_ptr<MCInstPrinter> McTarget::createPrinter() const {
  return std::unique_ptr<MCInstPrinter>(
      target->createMCInstPrinter(triple, 0, *syntax, *opcodes, *registers));
}

void McTarget::copyInstruction(const MCInst &from, McInstruction &to,
                               function_ref<uint32_t(const MCSymbol &)> numberSymbol) {
  to.opcode = from.getOpcode();
  to.operand_count = std::min<unsigned>(from.getNumOperands(), MC_MOST_OPERANDS);
  for (unsigned i = 0; i < to.operand_count; i++) {
    const MCOperand &operand = from.getOperand(i);
    int64_t value = 0;
    if (operand.isReg())
      to.operands[i] = {MC_REGISTER, operand.getReg().id()};
    else if (operand.isImm())
      to.operands[i] = {MC_IMMEDIATE, operand.getImm()};
    else if (operand.isExpr() && operand.getExpr()->evaluateAsAbsolute(value))
      to.operands[i] = {MC_IMMEDIATE, value};
    else if (operand.isExpr() && isa<MCSymbolRefExpr>(operand.getExpr()))
      to.operands[i] = {MC_SYMBOL,
                        numberSymbol(cast<MCSymbolRefExpr>(operand.getExpr())->getSymbol())};
    else
      to.operands[i] = {MC_EXPRESSION, 0};
  }
  text.clear();
  raw_svector_ostream stream(text);
  printer->printInst(&from, 0, "", *subtarget, stream);
  to.text = text.c_str();
  to.handle = &from;
}

// LLVM keeps its table of these fields to itself, but its printer shows the outcome, as in
// "v3 /*v515*/". So this prints a copy whose operand i is vi, with field f set to f.
void mc_find_bank_fields(McTarget *target, const McInstruction *instruction, uint8_t *fields) {
  while (target->opcodes->getName(target->setBankOpcode) != operation_name(OP_SET_VGPR_BANKS))
    target->setBankOpcode++;
  while (StringRef(target->registers->getName(target->firstVgpr)) != "VGPR0")
    target->firstVgpr++;
  MCInst setBank;
  setBank.setOpcode(target->setBankOpcode);
  setBank.addOperand(MCOperand::createImm(0b11'10'01'00));
  std::unique_ptr<MCInstrAnalysis> state(
      target->target->createMCInstrAnalysis(target->opcodes.get()));
  state->updateState(setBank, 0);
  auto printer = target->createPrinter();
  printer->setMCInstrAnalysis(state.get());

  MCInst probe = *static_cast<const MCInst *>(instruction->handle);
  ArrayRef<MCOperandInfo> described = target->opcodes->get(probe.getOpcode()).operands();
  unsigned count = std::min<size_t>(instruction->operand_count, described.size());
  for (unsigned i = 0; i < count; i++)
    if (described[i].RegClass >= 0)
      probe.getOperand(i) = MCOperand::createReg(target->firstVgpr + i);
  std::string text;
  raw_string_ostream stream(text);
  printer->printInst(&probe, 0, "", *target->subtarget, stream);
  for (unsigned i = 0; i < count; i++)
    for (unsigned field = 1; field < 4; field++)
      if (StringRef(text).contains(("/*v" + Twine(256 * field + i) + "*/").str()))
        fields[i] = field;
}

namespace {
// LLVM's disassembler crashes on a literal that is cut off, be it by the end of the bytes or by the
// target's longest instruction. So it is given room for more, and the size is judged afterwards.
struct RoomySyntax : MCAsmInfo {
  static constexpr unsigned room = 32;
  RoomySyntax() { MaxInstLength = room; }
};
} // namespace

size_t mc_disassemble(McTarget *target, const uint8_t *bytes, size_t size, McInstruction *result) {
  if (!target->disassembler) {
    target->disassemblerSyntax = std::make_unique<RoomySyntax>();
    target->disassemblerContext =
        std::make_unique<MCContext>(target->triple, target->disassemblerSyntax.get(),
                                    target->registers.get(), target->subtarget.get());
    target->disassembler.reset(
        target->target->createMCDisassembler(*target->subtarget, *target->disassemblerContext));
  }
  std::array<uint8_t, RoomySyntax::room> padded = {};
  std::copy_n(bytes, std::min(size, padded.size()), padded.begin());
  uint64_t used = 0;
  target->decoded = MCInst();
  if (target->disassembler->getInstruction(target->decoded, used, padded, 0, nulls()) !=
          MCDisassembler::Success ||
      used > size || used > target->syntax->getMaxInstLength(target->subtarget.get()))
    return 0;
  target->copyInstruction(target->decoded, *result, [](const MCSymbol &) { return 0U; });
  return used;
}

void copyKernelFacts(msgpack::Document &metadata, McKernelFact *take, void *context) {
  if (!metadata.getRoot().isMap())
    return;
  msgpack::DocNode &kernels = metadata.getRoot().getMap()["amdhsa.kernels"];
  if (kernels.isEmpty() || !kernels.isArray())
    return;
  for (msgpack::DocNode &kernel : kernels.getArray()) {
    if (!kernel.isMap())
      continue;
    auto name = kernel.getMap().find(".name");
    if (name == kernel.getMap().end() || !name->second.isString())
      continue;
    for (auto &[key, value] : kernel.getMap())
      if (key.isString() && value.getKind() == msgpack::Type::UInt)
        take(context, name->second.getString().str().c_str(), key.getString().str().c_str(),
             value.getUInt());
  }
}
