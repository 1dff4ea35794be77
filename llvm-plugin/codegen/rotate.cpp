// Applies the rotations of program/edit.h.
#include "host.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace iglp {
namespace {

using llvm::MachineBasicBlock;
using Position = MachineBasicBlock::iterator;

// It has copies of the instructions from `first` to `end`, and the registers that are live into
// `like`.
MachineBasicBlock &add_block(llvm::MachineFunction::iterator above, const MachineBasicBlock &like,
                             Position first, Position end) {
  llvm::MachineFunction &function = *first->getMF();
  MachineBasicBlock *block = function.CreateMachineBasicBlock();
  function.insert(above, block);
  for (const auto &live : like.liveins())
    block->addLiveIn(live);
  for (const llvm::MachineInstr &instruction : llvm::make_range(first, end))
    if (!instruction.isDebugOrPseudoInstr())
      function.cloneMachineInstrBundle(*block, block->end(), instruction);
  return *block;
}

void peel(MachineBasicBlock &loop, Position deferred) {
  const llvm::TargetInstrInfo &opcodes = *loop.getParent()->getSubtarget().getInstrInfo();
  MachineBasicBlock *exit = *loop.succ_begin() == &loop ? *loop.succ_rbegin() : *loop.succ_begin();
  Position branches = loop.getFirstTerminator();
  MachineBasicBlock &epilogue = add_block(std::next(loop.getIterator()), *exit, deferred, branches);
  opcodes.insertUnconditionalBranch(epilogue, exit, branches->getDebugLoc());
  epilogue.addSuccessor(exit, llvm::BranchProbability::getOne());
  loop.ReplaceUsesOfBlockWith(exit, &epilogue);

  MachineBasicBlock &prologue = add_block(loop.getIterator(), loop, loop.begin(), deferred);
  for (MachineBasicBlock *entry : llvm::to_vector(loop.predecessors()))
    if (entry != &loop)
      entry->ReplaceUsesOfBlockWith(&loop, &prologue);
  for (const llvm::MachineInstr &branch : loop.terminators())
    prologue.push_back(loop.getParent()->CloneMachineInstr(&branch));
  if (!prologue.back().isBarrier())
    opcodes.insertUnconditionalBranch(prologue, &epilogue, branches->getDebugLoc());
  for (auto successor = loop.succ_begin(); successor != loop.succ_end(); ++successor)
    prologue.copySuccessor(&loop, successor);
  loop.splice(loop.begin(), &loop, deferred, branches);
}

// A value that one of the copies keeps to itself needs a register of its own. LLVM works out its
// loops afresh before it next uses them.
void analyse_again(Host &host) {
  llvm::LiveIntervals &intervals = *host.intervals;
  llvm::MachineRegisterInfo &uses = host.function.getRegInfo();
  intervals.getDomTree().recalculate(host.function);
  intervals.getSlotIndexes()->reanalyze(host.function);
  intervals.reanalyze(host.function);
  for (auto [index, whole] : llvm::enumerate(host.registers)) {
    uses.clearKillFlags(whole);
    llvm::SmallVector<llvm::LiveInterval *> parts;
    if (intervals.hasInterval(whole))
      intervals.splitSeparateComponents(intervals.getInterval(whole), parts);
    for (const llvm::LiveInterval *part : parts)
      host.offshoots.emplace_back(index, part->reg());
  }
}

} // namespace

void rotate(Host &host, llvm::ArrayRef<Rotation> rotations) {
  for (const Rotation &rotation : rotations) {
    auto ids = llvm::MutableArrayRef(host.instructions)
                   .slice(rotation.trip.first, rotation.trip.end - rotation.trip.first);
    MachineBasicBlock &loop = *ids.front()->getParent();
    llvm::sort(ids, [&](const llvm::MachineInstr *a, const llvm::MachineInstr *b) {
      return host.intervals->getInstructionIndex(*a) < host.intervals->getInstructionIndex(*b);
    });
    std::rotate(ids.begin(), ids.end() - rotation.deferred, ids.end());
    peel(loop, ids.front());
  }
  analyse_again(host);
  for (const Rotation &rotation : rotations)
    replace(host, rotation.trip);
}

} // namespace iglp
