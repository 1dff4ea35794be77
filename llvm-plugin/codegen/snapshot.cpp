// Copies a machine function into the form of lib/program.
#include "host.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MemoryModelRelaxationAnnotations.h>

namespace iglp {
namespace {

using llvm::MachineInstr;
using llvm::MachineOperand;

class Snapshot {
public:
  Snapshot(Host &host, Arena *arena, WaitEncoding encoding)
      : host(host), arena(arena), encoding(encoding), source(host.function),
        opcode_info(*source.getSubtarget().getInstrInfo()),
        register_info(*source.getSubtarget().getRegisterInfo()), uses(source.getRegInfo()),
        function(NEW(arena, Function, 1)), register_index(uses.getNumVirtRegs(), no_index) {}

  Function *take();

private:
  const char *string(llvm::StringRef text) { return arena_string(arena, text.data(), text.size()); }
  Location location(const MachineInstr &instruction);
  const Opcode *opcode(const MachineInstr &instruction);
  Cells physical_cells(llvm::MCRegister physical);
  RegisterFile class_file(const llvm::TargetRegisterClass &register_class);
  uint32_t virtual_index(llvm::Register virtual_register);
  bool takes_agpr(const MachineInstr &instruction, unsigned index);
  bool keeps_other_half(const MachineOperand &written);
  Operand operand(const MachineInstr &instruction, unsigned index);
  uint16_t flags(const MachineInstr &instruction);
  WaitCounts wait(const MachineInstr &instruction, const Instruction &copy);
  void add_hint(MachineInstr &instruction);
  void add_instruction(MachineInstr &instruction);
  void add_limits();

  Host &host;
  Arena *arena;
  WaitEncoding encoding;
  llvm::MachineFunction &source;
  const llvm::TargetInstrInfo &opcode_info;
  const llvm::TargetRegisterInfo &register_info;
  const llvm::MachineRegisterInfo &uses;
  Function *function;
  bool names_half = false; // of the instruction being copied
  std::vector<uint32_t> register_index;
  llvm::DenseMap<unsigned, const Opcode *> opcodes;
  llvm::StringMap<const Opcode *> statements;
  llvm::DenseMap<const llvm::DIFile *, const char *> files;
};

Location Snapshot::location(const MachineInstr &instruction) {
  const llvm::DILocation *where = instruction.getDebugLoc().get();
  if (!where || !where->getLine())
    return {};
  const char *&file = files[where->getFile()];
  if (!file)
    file = string(where->getFilename());
  return {file, where->getLine(), where->getColumn()};
}

const Opcode *Snapshot::opcode(const MachineInstr &instruction) {
  uint32_t traits = (instruction.mayLoad() ? TRAIT_LOADS : 0) |
                    (instruction.mayStore() ? TRAIT_STORES : 0) |
                    (instruction.hasUnmodeledSideEffects() ? TRAIT_SIDE_EFFECTS : 0) |
                    (instruction.isMetaInstruction() ? TRAIT_META : 0) |
                    (instruction.isBranch() ? TRAIT_BRANCH : 0) |
                    (instruction.isBarrier() ? TRAIT_NO_FALL_THROUGH : 0) |
                    (instruction.isCall() ? TRAIT_CALL : 0);
  if (instruction.isInlineAsm()) {
    const char *text = instruction.getOperand(llvm::InlineAsm::MIOp_AsmString).getSymbolName();
    const Opcode *&known = statements[std::to_string(traits) + " " + text];
    return known ? known : known = opcode_from_inline_asm(function->opcodes, text, traits);
  }
  const Opcode *&known = opcodes[instruction.getOpcode()];
  // Each bundle has the traits of what it holds.
  if (!known || instruction.isBundle())
    known =
        opcode_from_llvm(function->opcodes, string(opcode_info.getName(instruction.getOpcode())),
                         instruction.getDesc().TSFlags, traits);
  return known;
}

Cells Snapshot::physical_cells(llvm::MCRegister physical) {
  auto [entry, added] = host.names.cells.try_emplace(physical.id());
  if (!added)
    return entry->second;
  uint32_t first = no_index;
  uint32_t last = 0;
  for (llvm::MCRegister part : register_info.subregs_inclusive(physical)) {
    uint32_t cell = cell_from_llvm_name(register_info.getName(part));
    first = std::min(first, cell);
    last = std::max(last, cell);
  }
  const char *name = register_info.getName(physical);
  if (!register_is_null(name))
    entry->second = {first, last - first + 1, register_is_half(name)};
  return entry->second;
}

RegisterFile Snapshot::class_file(const llvm::TargetRegisterClass &register_class) {
  if (!register_class.getNumRegs())
    return FILE_SGPR;
  RegisterFile first = cell_file(physical_cells(register_class.getRegisters().front()).first);
  RegisterFile last = cell_file(physical_cells(register_class.getRegisters().back()).first);
  if (first > FILE_AGPR || last > FILE_AGPR)
    return FILE_SGPR;
  return first == last ? first : FILE_EITHER;
}

uint32_t Snapshot::virtual_index(llvm::Register virtual_register) {
  uint32_t &index = register_index[virtual_register.virtRegIndex()];
  if (index != no_index)
    return index;
  const llvm::TargetRegisterClass &register_class = *uses.getRegClass(virtual_register);
  uint32_t count = (register_info.getRegSizeInBits(register_class) + 31) / 32;
  index = function->registers.count;
  APPEND(arena, &function->registers,
         VirtualRegister{virtual_register.virtRegIndex(), function->cell_count, count,
                         class_file(register_class)});
  function->cell_count += count;
  host.registers.push_back(virtual_register);
  return index;
}

bool Snapshot::takes_agpr(const MachineInstr &instruction, unsigned index) {
  llvm::Register virtual_register = instruction.getOperand(index).getReg();
  if (!host.names.agpr_class(register_info.getRegSizeInBits(*uses.getRegClass(virtual_register))))
    return false;
  if (instruction.isCopy() || instruction.isImplicitDef() || instruction.isKill())
    return true;
  unsigned form = host.names.agpr_form(instruction.getOpcode());
  const llvm::MCInstrDesc &description = form ? opcode_info.get(form) : instruction.getDesc();
  auto allows_agpr = [&](unsigned operand) {
    const llvm::TargetRegisterClass *allowed = opcode_info.getRegClass(description, operand);
    return allowed && (class_file(*allowed) == FILE_AGPR || class_file(*allowed) == FILE_EITHER);
  };
  if (index >= description.getNumOperands() || !allows_agpr(index))
    return false;
  // An access with two data operands needs both in one file.
  return llvm_flags_translate(description.TSFlags) & FLAG_MAI ||
         llvm::count_if(llvm::seq(description.getNumOperands()), allows_agpr) == 1;
}

// If the first write to a cell counted as a read, the cell would seem live all round its loop.
bool Snapshot::keeps_other_half(const MachineOperand &written) {
  if (written.isUndef())
    return false;
  if (!host.intervals || !written.getReg().isVirtual())
    return true;
  // The two halves of a cell are neighbouring lanes, from an even one on.
  constexpr uint64_t even_lanes = 0x5555555555555555;
  uint64_t own = register_info.getSubRegIndexLaneMask(written.getSubReg()).getAsInteger();
  llvm::LaneBitmask other(own & even_lanes ? own << 1 : own >> 1);
  const llvm::LiveInterval &interval = host.intervals->getInterval(written.getReg());
  llvm::SlotIndex above = host.intervals->getInstructionIndex(*written.getParent()).getBaseIndex();
  return !interval.hasSubRanges() || llvm::any_of(interval.subranges(), [&](const auto &lanes) {
    return (lanes.LaneMask & other).any() && lanes.liveAt(above);
  });
}

Operand Snapshot::operand(const MachineInstr &instruction, unsigned index) {
  const MachineOperand &given = instruction.getOperand(index);
  if (given.isImm())
    return {given.getImm(), 0, 0, 0, OPERAND_IMMEDIATE};
  if (!given.isReg() || !given.getReg())
    return {};
  Operand result{};
  Cells range{};
  unsigned flags = (given.isImplicit() ? OPERAND_IMPLICIT : 0) |
                   (given.isEarlyClobber() ? OPERAND_EARLY_CLOBBER : 0);
  if (given.getReg().isPhysical()) {
    range = physical_cells(given.getReg());
    if (!range.count)
      return {};
    result.file = cell_file(range.first);
  } else {
    result.value = virtual_index(given.getReg());
    const VirtualRegister &whole = function->registers.items[result.value];
    range = {whole.cell, whole.count, false};
    if (unsigned part = given.getSubReg()) {
      unsigned bits = register_info.getSubRegIdxSize(part);
      range = {whole.cell + register_info.getSubRegIdxOffset(part) / 32, (bits + 31) / 32,
               bits < 32};
    }
    result.file = whole.file;
    // A copy moves only the active lanes, and a convergent instruction may see the others.
    bool fixed = given.isTied() || given.isImplicit() || given.isEarlyClobber() || range.half ||
                 instruction.isConvergent() || instruction.isInlineAsm() ||
                 instruction.isTerminator() || (given.isUse() && given.isUndef());
    flags |= (given.isDef() && given.isUndef() ? OPERAND_STARTS_VALUE : 0) |
             (whole.file != FILE_SGPR && takes_agpr(instruction, index) ? OPERAND_TAKES_AGPR : 0) |
             (fixed ? OPERAND_FIXED : 0);
  }
  if (given.isDef())
    flags |= OPERAND_WRITE | (range.half && keeps_other_half(given) ? OPERAND_READ : 0);
  else if (host.final || (!given.isUndef() && !given.isInternalRead()))
    flags |= OPERAND_READ;
  names_half |= range.half;
  result.cell = range.first;
  result.count = range.count;
  result.flags = flags;
  return result;
}

bool is_pure(const MachineInstr &instruction, const llvm::TargetInstrInfo &opcode_info) {
  if (instruction.mayLoadOrStore() || instruction.hasUnmodeledSideEffects() ||
      instruction.isConvergent() || instruction.isInlineAsm() || instruction.isCall() ||
      instruction.isTerminator() || instruction.isBundle() || instruction.isPosition())
    return false;
  // LLVM calls a read of EXEC ignorable where it only says which lanes are written.
  return llvm::all_of(instruction.operands(), [&](const MachineOperand &operand) {
    return operand.isImm() || operand.isFPImm() ||
           (operand.isReg() && (operand.getReg().isVirtual()
                                    ? operand.isDef() || !operand.isUndef()
                                    : operand.isUse() && opcode_info.isIgnorableUse(operand)));
  });
}

uint16_t Snapshot::flags(const MachineInstr &instruction) {
  bool invariant = instruction.isDereferenceableInvariantLoad();
  bool spill = llvm::any_of(instruction.memoperands(), [&](const llvm::MachineMemOperand *access) {
    const auto *slot =
        llvm::dyn_cast_if_present<llvm::FixedStackPseudoSourceValue>(access->getPseudoValue());
    return slot && source.getFrameInfo().isSpillSlotObjectIndex(slot->getFrameIndex());
  });
  bool boundary = instruction.isCall() ||
                  opcode_info.isSchedulingBoundary(instruction, instruction.getParent(), source) ||
                  instruction.isFakeUse();
  return (boundary ? INSTRUCTION_BOUNDARY : 0) | (invariant ? INSTRUCTION_INVARIANT : 0) |
         (instruction.hasOrderedMemoryRef() && !invariant ? INSTRUCTION_ORDERED : 0) |
         (spill ? INSTRUCTION_SPILL : 0) |
         (host.intervals && !boundary && is_pure(instruction, opcode_info) ? INSTRUCTION_PURE : 0);
}

WaitCounts Snapshot::wait(const MachineInstr &instruction, const Instruction &copy) {
  const Opcode *opcode = copy.opcode;
  if (opcode_has(opcode, TRAIT_FENCE)) {
    auto scope = source.getFunction().getContext().getSyncScopeName(
        static_cast<llvm::SyncScope::ID>(instruction.getOperand(1).getImm()));
    llvm::MMRAMetadata spaces(instruction.getMMRAMetadata());
    return wait_for_fence(encoding, string(scope.value_or("")),
                          spaces.hasTag("amdgpu-synchronize-as", "local") &&
                              !spaces.hasTag("amdgpu-synchronize-as", "global"));
  }
  if (!opcode_has(opcode, TRAIT_WAIT) || !instruction.getNumExplicitOperands())
    return {};
  if (instruction.isInlineAsm())
    return wait_from_inline_asm(encoding, inline_asm_text(arena, instruction, copy));
  const MachineOperand &last = instruction.getOperand(instruction.getNumExplicitOperands() - 1);
  return last.isImm() ? wait_decode(encoding, opcode, last.getImm()) : WaitCounts{};
}

void Snapshot::add_hint(MachineInstr &instruction) {
  Hint hint{};
  hint.kind =
      instruction.getOpcode() == host.names.opcode(OP_SCHED_BARRIER) ? HINT_BARRIER : HINT_STRATEGY;
  hint.position = function->instructions.count;
  hint.mask = static_cast<uint32_t>(instruction.getOperand(0).getImm());
  hint.location = location(instruction);
  if (instruction.getOpcode() == host.names.opcode(OP_SCHED_GROUP_BARRIER)) {
    hint.kind = HINT_GROUP;
    hint.size = static_cast<int32_t>(instruction.getOperand(1).getImm());
    hint.sync_id = static_cast<int32_t>(instruction.getOperand(2).getImm());
  }
  hint.block = function->blocks.count;
  APPEND(arena, &function->hints, hint);
  host.hints.push_back(&instruction);
}

void Snapshot::add_instruction(MachineInstr &instruction) {
  Instruction copy{};
  copy.opcode = opcode(instruction);
  copy.operand_count = instruction.getNumOperands();
  // Further operands only tell LLVM which tuples are live. The hardware sees none of them.
  if (host.final && !instruction.isInlineAsm())
    copy.operand_count =
        std::min<size_t>(copy.operand_count, instruction.getNumExplicitOperands() +
                                                 instruction.getDesc().implicit_defs().size() +
                                                 instruction.getDesc().implicit_uses().size());
  copy.operands = NEW(arena, Operand, copy.operand_count);
  for (unsigned i = 0; i < copy.operand_count; i++)
    copy.operands[i] = operand(instruction, i);
  copy.flags = flags(instruction) | (std::exchange(names_half, false) ? INSTRUCTION_HALF_CELLS : 0);
  copy.wait = wait(instruction, copy);
  if (host.final && instruction.isInlineAsm())
    copy.text = inline_asm_text(arena, instruction, copy);
  if (host.final && !can_insert_above(host.names, instruction))
    copy.flags |= INSTRUCTION_BUNDLED;
  copy.id = function->instructions.count;
  copy.location = location(instruction);
  APPEND(arena, &function->instructions, copy);
  host.instructions.push_back(&instruction);
}

void Snapshot::add_limits() {
  Footprint declared = declared_footprint(source.getFunction());
  function->workgroup_size = declared.workgroup_size;
  function->lds_bytes = declared.lds_bytes;
  function->most_waves = declared.most_waves;
  if (!host.intervals)
    return;
  for (const char *name : {"VGPR_32", "AGPR_32", "SGPR_32"})
    for (llvm::MCRegister physical : *host.names.register_class(name))
      pressure_add(&function->allocatable, cell_file(physical_cells(physical).first),
                   !uses.isReserved(physical));
}

Function *Snapshot::take() {
  host.instructions.clear();
  host.hints.clear();
  host.registers.clear();
  host.offshoots.clear();
  function->name = string(source.getName());
  function->opcodes = NEW(arena, OpcodeTable, 1);
  function->opcodes->arena = arena;
  function->cell_count = CELL_FIRST_VIRTUAL;
  std::vector<uint32_t> block_index(source.getNumBlockIDs());
  for (auto [index, block] : llvm::enumerate(source))
    block_index[block.getNumber()] = index;
  for (llvm::MachineBasicBlock &block : source) {
    Block copy{};
    copy.name = arena_format(arena, "bb.%d", block.getNumber());
    copy.first = function->instructions.count;
    for (MachineInstr &instruction : block.instrs()) {
      // Final code is taken as it is encoded, and before that a bundle is one instruction.
      if (host.final ? instruction.isBundle() : instruction.isBundledWithPred())
        continue;
      // A wave that takes the first of two branches never issues the second.
      if (host.final && instruction.isUnconditionalBranch() && instruction.getPrevNode() &&
          instruction.getPrevNode()->isBranch())
        continue;
      if (is_hint(host.names, instruction))
        add_hint(instruction);
      else if (!instruction.isDebugOrPseudoInstr())
        add_instruction(instruction);
    }
    copy.end = function->instructions.count;
    for (const llvm::MachineBasicBlock *successor : block.successors())
      APPEND(arena, &copy.successors, block_index[successor->getNumber()]);
    APPEND(arena, &function->blocks, copy);
  }
  add_limits();
  return function;
}

} // namespace

Function *snapshot(Host *host, Arena *arena, WaitEncoding encoding) {
  return Snapshot(*host, arena, encoding).take();
}

// An instruction's address may be used again for another, which then lacks this flag.
constexpr uint8_t remembered_flag = 0x80;

void remember_ids(Host *host) {
  for (auto [id, instruction] : llvm::enumerate(host->instructions)) {
    host->memory.ids[instruction] = id;
    instruction->setAsmPrinterFlag(remembered_flag);
  }
}

uint32_t *recall_ids(Host *host, Arena *arena) {
  uint32_t *ids = NEW(arena, uint32_t, host->instructions.size());
  for (auto [id, instruction] : llvm::enumerate(host->instructions)) {
    auto flag = static_cast<MachineInstr::CommentFlag>(remembered_flag);
    ids[id] =
        instruction->getAsmPrinterFlag(flag) ? host->memory.ids.lookup(instruction) : no_index;
    instruction->clearAsmPrinterFlag(flag);
  }
  return ids;
}

} // namespace iglp
