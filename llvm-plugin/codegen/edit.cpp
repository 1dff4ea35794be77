// Applies the edits of program/edit.h, and keeps the live intervals right.
#include "host.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace iglp {
namespace {

using llvm::Register;

// Returns the new register.
Register copy_operand(const Host &host, llvm::MachineInstr &instruction,
                      llvm::MachineOperand &operand) {
  llvm::MachineRegisterInfo &uses = host.function.getRegInfo();
  const llvm::TargetRegisterClass *register_class = uses.getRegClass(operand.getReg());
  unsigned part = operand.getSubReg();
  if (part)
    register_class = uses.getTargetRegisterInfo()->getSubRegisterClass(register_class, part);
  Register fresh = uses.createVirtualRegister(register_class);
  llvm::MachineInstrBuilder copy =
      llvm::BuildMI(*instruction.getParent(),
                    std::next(llvm::MachineBasicBlock::iterator(instruction), operand.isDef()),
                    instruction.getDebugLoc(),
                    host.function.getSubtarget().getInstrInfo()->get(llvm::TargetOpcode::COPY));
  if (operand.isDef())
    copy.addDef(operand.getReg(), llvm::getUndefRegState(operand.isUndef()), part).addUse(fresh);
  else
    copy.addDef(fresh).addUse(operand.getReg(), {}, part);
  host.intervals->InsertMachineInstrInMaps(*copy);
  operand.setReg(fresh);
  operand.setSubReg(0);
  operand.setIsUndef(false);
  if (operand.isDef())
    operand.setIsDead(false);
  return fresh;
}

void move_to_agprs(const Host &host, Register moved) {
  llvm::MachineRegisterInfo &uses = host.function.getRegInfo();
  uses.setRegClass(moved, host.names.agpr_class(uses.getTargetRegisterInfo()->getRegSizeInBits(
                              *uses.getRegClass(moved))));
  for (llvm::MachineInstr &writer : uses.def_instructions(moved))
    if (unsigned form = host.names.agpr_form(writer.getOpcode()))
      writer.setDesc(host.function.getSubtarget().getInstrInfo()->get(form));
}

// Adds the registers that it names to `changed`.
void sink(const Host &host, Sink move, llvm::SetVector<Register> &changed) {
  llvm::MachineInstr &instruction = *host.instructions[move.instruction];
  llvm::MachineInstr &anchor = *host.instructions[move.above];
  host.intervals->RemoveMachineInstrFromMaps(instruction);
  anchor.getParent()->splice(anchor, instruction.getParent(), instruction);
  host.intervals->InsertMachineInstrInMaps(instruction);
  for (const llvm::MachineOperand &operand : instruction.operands())
    if (operand.isReg() && operand.getReg().isVirtual())
      changed.insert(operand.getReg());
}

} // namespace

void apply(Host *host, const EditScript *script) {
  for (const Replacement &one :
       llvm::ArrayRef(script->replacements.items, script->replacements.count))
    replace(*host, one);
  const RegisterEdits *edits = &script->registers;
  llvm::MachineRegisterInfo &uses = host->function.getRegInfo();
  llvm::SetVector<Register> changed;
  for (const Rename &rename : llvm::ArrayRef(edits->renames.items, edits->renames.count)) {
    Register from = host->registers[rename.from];
    Register into = host->registers[rename.into];
    uses.constrainRegClass(into, uses.getRegClass(from));
    uses.replaceRegWith(from, into);
    host->intervals->removeInterval(from);
    changed.insert(into);
  }
  for (const OperandCopy &copy : llvm::ArrayRef(edits->copies.items, edits->copies.count)) {
    llvm::MachineInstr &instruction = *host->instructions[copy.instruction];
    llvm::MachineOperand &operand = instruction.getOperand(copy.operand);
    changed.insert(operand.getReg());
    if (copy.twin == no_index) {
      changed.insert(copy_operand(*host, instruction, operand));
    } else {
      operand.setReg(host->instructions[copy.lender]->getOperand(copy.twin).getReg());
      operand.setSubReg(0);
    }
  }
  for (uint32_t index : llvm::ArrayRef(edits->to_agprs.items, edits->to_agprs.count))
    move_to_agprs(*host, host->registers[index]);
  for (const Sink &move : llvm::ArrayRef(script->sinks.items, script->sinks.count))
    sink(*host, move, changed);
  for (Register stale : changed) {
    uses.clearKillFlags(stale);
    if (host->intervals->hasInterval(stale))
      host->intervals->removeInterval(stale);
    host->intervals->createAndComputeVirtRegInterval(stale);
  }
  if (script->rotations.count)
    rotate(*host, {script->rotations.items, script->rotations.count});
}

void suggest_vgprs(Host *host, const uint32_t *first_vgprs) {
  llvm::MachineRegisterInfo &uses = host->function.getRegInfo();
  const llvm::TargetRegisterInfo &registers = *uses.getTargetRegisterInfo();
  auto all = host->offshoots;
  for (auto [index, virtual_register] : llvm::enumerate(host->registers))
    all.emplace_back(index, virtual_register);
  for (auto [index, virtual_register] : all) {
    if (first_vgprs[index] == no_index)
      continue;
    llvm::MCRegister first = host->names.register_class("VGPR_32")->getRegister(first_vgprs[index]);
    for (llvm::MCRegister tuple : registers.superregs_inclusive(first))
      if (uses.getRegClass(virtual_register)->contains(tuple) &&
          registers.getEncodingValue(tuple) == registers.getEncodingValue(first)) {
        // LLVM drops a plain first hint in favour of copies, but keeps what follows one of a kind
        // that it does not know.
        constexpr unsigned unknown_kind = 0x161;
        uses.setRegAllocationHint(virtual_register, unknown_kind, tuple);
        uses.addRegAllocationHint(virtual_register, tuple);
      }
  }
}

void set_attribute(Host *host, const char *name, const char *value) {
  if (!host->memory.attributes)
    host->memory.attributes = host->function.getFunction().getAttributes();
  host->function.getFunction().addFnAttr(name, value);
}

void restore_attributes(Host *host) {
  if (auto attributes = std::exchange(host->memory.attributes, std::nullopt))
    host->function.getFunction().setAttributes(*attributes);
}

} // namespace iglp
