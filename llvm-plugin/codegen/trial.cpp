// The trials of driver/compiler/trial.h: the compiler's process is copied, and the copy goes on.
#include "host.h"

extern "C" {
#include "llvm-plugin/annotate/child.h"
}

#include <llvm/CodeGen/LiveRegUnits.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/LLVMRemarkStreamer.h>
#include <llvm/IR/Module.h>

namespace iglp {
namespace {

// A copy is stuck only if it was made at an unlucky moment in a host with threads.
constexpr int most_starts = 3;

struct Silence : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) override {
    if (diagnostic.getSeverity() == llvm::DS_Error)
      child_fail();
    return true;
  }
};

// An answer is a run of footprints, each followed by its function's name and a terminator.
void write_footprint(std::string &answer, llvm::StringRef name, const Footprint &footprint) {
  answer.append(reinterpret_cast<const char *>(&footprint), sizeof footprint);
  answer.append(name.take_until([](char c) { return !c; })).push_back('\0');
}

void read_footprints(Arena *arena, const Text &answer, Trial &trial) {
  for (size_t at = 0; at + sizeof(Footprint) < answer.length;) {
    Footprint footprint{};
    memcpy(&footprint, answer.bytes + at, sizeof footprint);
    const char *name = answer.bytes + at + sizeof footprint;
    names_set(&trial.names, name, trial.footprints.count);
    APPEND(arena, &trial.footprints, footprint);
    at += sizeof footprint + strlen(name) + 1;
  }
}

Trial start(Trials &trials, llvm::LLVMContext &context, Arena *arena) {
  Trial trial{};
  trial.names.arena = arena;
  trial.end = TRIAL_UNAVAILABLE;
  Child child{};
  for (int i = 0;
       trial.end == TRIAL_UNAVAILABLE && i < most_starts && child_start(&child, nullptr, nullptr);
       i++) {
    if (!child.id) {
      child_take_fatal_errors();
      context.setDiagnosticHandler(std::make_unique<Silence>());
      context.setLLVMRemarkStreamer(nullptr);
      trials.parent = child;
      trial.end = TRIAL_INSIDE;
      break;
    }
    Text answer{};
    answer.arena = arena;
    ChildEnd end = child_wait(&child, &answer);
    if (end != CHILD_STUCK)
      trial.end = end == CHILD_ANSWERED ? TRIAL_DONE : TRIAL_FAILED;
    read_footprints(arena, answer, trial);
  }
  return trial;
}

// One number of an attribute such as "1,256"; 0 if it is absent.
uint32_t attribute_number(const llvm::Function &function, llvm::StringRef name, unsigned index) {
  auto [first, second] = function.getFnAttribute(name).getValueAsString().split(',');
  uint32_t number = 0;
  return (index ? second : first).trim().getAsInteger(10, number) ? 0 : number;
}

// By register units, since LLVM's isPhysRegUsed first sorts the aliases of each register.
llvm::LiveRegUnits find_used(const llvm::MachineFunction &function) {
  const llvm::MachineRegisterInfo &uses = function.getRegInfo();
  const llvm::TargetRegisterInfo &target = *uses.getTargetRegisterInfo();
  llvm::LiveRegUnits used(target);
  for (unsigned physical = 1; physical < target.getNumRegs(); physical++)
    if (!uses.reg_nodbg_empty(physical))
      used.addReg(physical);
  return used;
}

uint32_t count_used(const llvm::LiveRegUnits &used, const llvm::TargetRegisterClass &file) {
  uint32_t count = file.getNumRegs();
  while (count && used.available(file.getRegister(count - 1)))
    count--;
  return count;
}

// LLVM compiles a function after those that it calls.
void add_callees(const Trials &trials, const llvm::Function &function, Footprint &footprint) {
  uint32_t deepest = 0;
  for (const llvm::Instruction &instruction : llvm::instructions(function)) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (!call || !call->getCalledFunction())
      continue;
    Footprint callee = trials.footprints.lookup(call->getCalledFunction()->getName());
    footprint.vgprs = std::max(footprint.vgprs, callee.vgprs);
    footprint.agprs = std::max(footprint.agprs, callee.agprs);
    footprint.sgprs = std::max(footprint.sgprs, callee.sgprs);
    deepest = std::max(deepest, callee.scratch_bytes);
  }
  footprint.scratch_bytes += deepest;
}

} // namespace

Footprint declared_footprint(const llvm::Function &function) {
  Footprint footprint{};
  footprint.workgroup_size = attribute_number(function, "amdgpu-flat-work-group-size", 1);
  footprint.lds_bytes = attribute_number(function, "amdgpu-lds-size", 0);
  footprint.most_waves = attribute_number(function, "amdgpu-waves-per-eu", 1);
  return footprint;
}

Trial try_function(Host *host, Arena *arena) {
  Trial trial = start(host->trials, host->function.getFunction().getContext(), arena);
  if (trial.end == TRIAL_INSIDE)
    host->trials.whole_module = false;
  return trial;
}

Trial try_module(Trials &trials, llvm::Module &module, Arena *arena) {
  Trial trial = start(trials, module.getContext(), arena);
  trials.whole_module = trial.end == TRIAL_INSIDE;
  return trial;
}

void record_footprint(Trials &trials, const llvm::MachineFunction &function, const Names &names,
                      uint32_t clocks) {
  const llvm::Function &declared = function.getFunction();
  // Outside a trial, a footprint serves only the trials of the function's callers.
  if (!trials.parent && !llvm::isCallableCC(declared.getCallingConv()))
    return;
  Footprint footprint = declared_footprint(declared);
  footprint.clocks = clocks;
  llvm::LiveRegUnits used = find_used(function);
  footprint.vgprs = count_used(used, *names.register_class("VGPR_32"));
  footprint.agprs = count_used(used, *names.register_class("AGPR_32"));
  footprint.sgprs = count_used(used, *names.register_class("SGPR_32"));
  footprint.scratch_bytes = function.getFrameInfo().getStackSize();
  if (function.getFrameInfo().hasCalls() || function.getFrameInfo().hasTailCall())
    add_callees(trials, declared, footprint);
  if (trials.parent && !trials.whole_module)
    trials.footprints.clear();
  trials.footprints[declared.getName()] = footprint;
  if (!trials.parent)
    return;
  // Passes on the IR add and remove functions, so they are counted only now.
  if (trials.whole_module && !trials.functions_left)
    trials.functions_left = llvm::count_if(*declared.getParent(), [](const llvm::Function &other) {
      return !other.isDeclarationForLinker();
    });
  if (!trials.whole_module || --*trials.functions_left == 0)
    end_trial(trials);
}

void end_trial(const Trials &trials) {
  if (!trials.parent)
    return;
  std::string answer;
  for (const auto &entry : trials.footprints)
    write_footprint(answer, entry.getKey(), entry.getValue());
  child_answer(&*trials.parent, answer.data(), answer.size());
}

} // namespace iglp
