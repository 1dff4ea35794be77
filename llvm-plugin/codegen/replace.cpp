// Applies the replacements of program/edit.h.
#include "host.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineInstrBundle.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace iglp {
namespace {

using llvm::MachineInstr;
using Position = llvm::MachineBasicBlock::iterator;

// Tells a pin from a sched_barrier(0) of the user's.
constexpr auto pin_flag = MachineInstr::NoMerge;

bool is_in_clause(const Names &names, const MachineInstr &instruction) {
  return instruction.isBundledWithPred() &&
         std::next(llvm::getBundleStart(instruction.getIterator()))->getOpcode() ==
             names.opcode(OP_CLAUSE);
}

// The header stays.
void unbundle(MachineInstr &header) {
  for (auto at = std::next(header.getIterator()), end = llvm::getBundleEnd(header.getIterator());
       at != end; ++at) {
    at->unbundleFromPred();
    for (llvm::MachineOperand &operand : at->all_uses())
      operand.setIsInternalRead(false);
  }
}

// No wait may stand in a clause, which is only a matter of speed.
void dissolve_clause(Host &host, MachineInstr &member) {
  auto header = llvm::getBundleStart(member.getIterator());
  MachineInstr *clause = &*std::next(header);
  unbundle(*header);
  llvm::replace(host.instructions, clause, &*std::next(clause->getIterator()));
  header->eraseFromParent();
  clause->eraseFromParent();
}

Position make_room_above(Host &host, uint32_t id) {
  if (is_in_clause(host.names, *host.instructions[id]))
    dissolve_clause(host, *host.instructions[id]);
  return llvm::getBundleStart(host.instructions[id]->getIterator());
}

void insert(const Host &host, llvm::MachineBasicBlock &block, Position above,
            const Instruction &inserted) {
  const llvm::TargetSubtargetInfo &target = host.function.getSubtarget();
  const llvm::MCInstrDesc &description =
      target.getInstrInfo()->get(host.names.opcode(inserted.opcode->operation));
  llvm::DebugLoc location =
      description.isMetaInstruction() ? llvm::DebugLoc() : block.findDebugLoc(above);
  llvm::MachineInstrBuilder made = llvm::BuildMI(block, above, location, description);
  // s_waitcnt_vscnt adds a register to its count.
  if (description.getNumOperands() > inserted.operand_count)
    for (llvm::MCRegister candidate : *target.getInstrInfo()->getRegClass(description, 0))
      if (llvm::StringRef(target.getRegisterInfo()->getName(candidate)) == "SGPR_NULL")
        made.addReg(candidate, llvm::RegState::Undef);
  for (unsigned i = 0; i < std::min<unsigned>(inserted.operand_count, description.getNumOperands());
       i++)
    made.addImm(inserted.operands[i].value);
  if (made->getOpcode() == host.names.opcode(OP_SCHED_BARRIER))
    made.setMIFlag(pin_flag);
  if (host.intervals)
    host.intervals->InsertMachineInstrInMaps(*made);
}

} // namespace

// Other bundles are there to keep a distance, as from s_getpc_b64.
bool can_insert_above(const Names &names, const MachineInstr &instruction) {
  if (instruction.isTerminator() && instruction.getPrevNode() &&
      instruction.getPrevNode()->isTerminator())
    return false;
  return !instruction.isBundledWithPred() || instruction.getPrevNode()->isBundle() ||
         is_in_clause(names, instruction);
}

// It must keep one of its instructions at least.
void replace(Host &host, const Replacement &replacement) {
  llvm::ArrayRef code(replacement.code.items, replacement.code.count);
  std::vector<uint32_t> kept;
  llvm::BitVector erased(replacement.end - replacement.first, true);
  for (const Instruction &instruction : code)
    if (instruction.id != no_index) {
      kept.push_back(instruction.id);
      erased.reset(instruction.id - replacement.first);
    }
  for (unsigned offset : erased.set_bits())
    host.instructions[replacement.first + offset]->eraseFromBundle();
  if (!llvm::is_sorted(kept))
    reorder(&host, kept.data(), kept.size());

  llvm::MachineBasicBlock &block = *host.instructions[kept.back()]->getParent();
  Position end = llvm::getBundleEnd(host.instructions[kept.back()]->getIterator());
  size_t next = 0;
  for (const Instruction &instruction : code)
    if (instruction.id != no_index)
      next++;
    else
      insert(host, block, next < kept.size() ? make_room_above(host, kept[next]) : end,
             instruction);
}

void erase_hints(Host *host) {
  for (MachineInstr *hint : host->hints) {
    if (hint->getDebugLoc())
      host->memory.hint_locations.push_back(hint->getDebugLoc());
    if (host->intervals)
      host->intervals->RemoveMachineInstrFromMaps(*hint);
    hint->eraseFromParent();
  }
  host->hints.clear();
}

// LLVM's memory legalizer would do the same, a few passes later.
void split_clusters(Host *host) {
  for (llvm::MachineBasicBlock &block : host->function)
    for (MachineInstr &header : llvm::make_early_inc_range(block)) {
      if (!header.isBundle())
        continue;
      auto members = llvm::make_range(std::next(header.getIterator()),
                                      llvm::getBundleEnd(header.getIterator()));
      if (!llvm::all_of(members, [](const MachineInstr &member) {
            return member.mayLoadOrStore() || member.isDebugInstr();
          }))
        continue;
      unbundle(header);
      header.eraseFromParent();
    }
}

void unpin(llvm::MachineFunction &function, const Names &names) {
  for (llvm::MachineBasicBlock &block : function)
    for (MachineInstr &instruction : llvm::make_early_inc_range(block))
      if (instruction.getOpcode() == names.opcode(OP_SCHED_BARRIER) &&
          instruction.getFlag(pin_flag))
        instruction.eraseFromParent();
}

} // namespace iglp
