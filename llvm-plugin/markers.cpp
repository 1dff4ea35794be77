// Takes the user's hints out of the code, and puts iglp's own markers in.
#include "host.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace iglp {
namespace {

using Position = llvm::MachineBasicBlock::iterator;

// Tells a pin from a sched_barrier(0) of the user's.
constexpr auto pin_flag = llvm::MachineInstr::NoMerge;

llvm::MachineInstrBuilder insert(const Host &host, uint32_t id, bool below, unsigned opcode) {
  llvm::MachineInstr *beside = host.instructions[id];
  return llvm::BuildMI(*beside->getParent(), std::next(Position(beside), below), llvm::DebugLoc(),
                       host.function.getSubtarget().getInstrInfo()->get(opcode));
}

} // namespace

void erase_hints(Host *host) {
  for (llvm::MachineInstr *hint : host->hints) {
    if (hint->getDebugLoc())
      host->memory.hint_locations.push_back(hint->getDebugLoc());
    if (host->intervals)
      host->intervals->RemoveMachineInstrFromMaps(*hint);
    hint->eraseFromParent();
  }
  host->hints.clear();
}

void mark(Host *host, const uint32_t *ids, uint32_t count, uint32_t number) {
  for (bool below : {false, true}) {
    llvm::MachineInstr *marker =
        insert(*host, ids[below ? count - 1 : 0], below, host->names.group_barrier)
            .addImm(0)
            .addImm(below)
            .addImm(number);
    host->intervals->InsertMachineInstrInMaps(*marker);
  }
}

void pin(Host *host, const uint32_t *ids, uint32_t count) {
  for (uint32_t i = 0; i <= count; i++)
    insert(*host, ids[std::min(i, count - 1)], i == count, host->names.barrier)
        .addImm(0)
        .setMIFlag(pin_flag);
}

void unpin(llvm::MachineFunction &function, const Names &names) {
  for (llvm::MachineBasicBlock &block : function)
    for (llvm::MachineInstr &instruction : llvm::make_early_inc_range(block))
      if (instruction.getOpcode() == names.barrier && instruction.getFlag(pin_flag))
        instruction.eraseFromParent();
}

} // namespace iglp
