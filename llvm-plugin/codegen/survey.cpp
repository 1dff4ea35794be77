// The facts of a module for driver/compiler/survey.h, and the deletion of hints from its IR.
#include "host.h"

extern "C" {
#include "driver/compiler/survey.h"
#include "llvm-plugin/results.h"
}

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace iglp {
namespace {

struct Surveyor {
  llvm::Module &module;
  Trials &trials;
};

bool is_deletable_hint(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call && (call->getIntrinsicID() == llvm::Intrinsic::amdgcn_iglp_opt ||
                  call->getIntrinsicID() == llvm::Intrinsic::amdgcn_sched_group_barrier);
}

bool is_masked_barrier(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == llvm::Intrinsic::amdgcn_sched_barrier &&
         !llvm::cast<llvm::Constant>(call->getArgOperand(0))->isNullValue();
}

bool is_matrix_call(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  llvm::StringRef name = call ? call->getCalledFunction()->getName() : "";
  return name.contains("mfma") || name.contains("wmma");
}

// Inline assembly may hold anything.
bool may_be_matrix_work(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call && (call->isInlineAsm() || is_matrix_call(instruction));
}

Member member_of(const llvm::Function &function, const llvm::TargetMachine &machine) {
  Member member{};
  member.subject = subject_of(function, *machine.getSubtargetImpl(function));
  if (function.hasFnAttribute(DISABLE_ATTRIBUTE) || function.hasOptNone()) {
    member.subject.options = {};
    return member;
  }
  auto all = llvm::instructions(function);
  member.has_masked_barriers = llvm::any_of(all, is_masked_barrier);
  member.has_deletable_hints = llvm::any_of(all, is_deletable_hint);
  member.called = llvm::any_of(function.users(), llvm::IsaPred<llvm::CallBase>) &&
                  !function.hasFnAttribute(llvm::Attribute::AlwaysInline);
  member.has_matrix_work = member.called && llvm::any_of(all, may_be_matrix_work);
  return member;
}

bool is_strategy_hint(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == llvm::Intrinsic::amdgcn_iglp_opt;
}

// Those in a block of a loop with matrix instructions, whose regions `auto` takes anyway.
bool delete_looping_strategy_hints(llvm::Function &function) {
  if (llvm::none_of(llvm::instructions(function), is_strategy_hint))
    return false;
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  bool deleted = false;
  for (llvm::BasicBlock &block : function) {
    if (!loops.getLoopFor(&block) || llvm::none_of(block, is_matrix_call))
      continue;
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(block))
      if (is_strategy_hint(instruction)) {
        instruction.eraseFromParent();
        deleted = true;
      }
  }
  return deleted;
}

Trial try_whole(void *context, Arena *arena) {
  auto *surveyor = static_cast<Surveyor *>(context);
  return try_module(surveyor->trials, surveyor->module, arena);
}

void delete_hints(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function)))
    if (is_deletable_hint(instruction))
      instruction.eraseFromParent();
}

} // namespace

llvm::StringMap<Surveyed> survey(llvm::Module &module, const llvm::TargetMachine &machine,
                                 Trials &trials) {
  auto defined = llvm::make_filter_range(
      module, [](const llvm::Function &function) { return !function.isDeclarationForLinker(); });
  std::vector<Member> members;
  for (llvm::Function &function : defined) {
    members.push_back(member_of(function, machine));
    if (survey_spares_strategy_hints(&members.back()) &&
        !find_unexpected_opcode(*machine.getMCInstrInfo()) &&
        delete_looping_strategy_hints(function))
      members.back() = member_of(function, machine);
  }
  llvm::StringMap<Surveyed> decided;
  if (llvm::none_of(members, [](const Member &one) { return survey_concerns(&one); }) ||
      find_unexpected_opcode(*machine.getMCInstrInfo()))
    return decided;
  Arena *arena = arena_create();
  if (!arena)
    run_out_of_memory();
  arena_end_with(arena, run_out_of_memory);
  Surveyor surveyor{module, trials};
  survey_module(arena, members.data(), members.size(), try_whole, &surveyor);
  for (auto [function, member] : llvm::zip(defined, members)) {
    const Subject &subject = member.subject;
    if (member.loses_hints)
      delete_hints(function);
    if (subject.treatment != TREAT_FULLY || subject.withdrawn)
      decided[subject.name] = {subject.treatment, subject.withdrawn ? subject.withdrawn : ""};
  }
  arena_destroy(arena);
  return decided;
}

} // namespace iglp
