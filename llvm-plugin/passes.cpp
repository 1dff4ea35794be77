// The four passes, and their places in LLVM's code generator.
#include "host.h"

extern "C" {
#include "results.h"
}

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>

namespace iglp {
namespace {

constexpr HostCalls calls = {snapshot,    erase_hints,   remember_ids,  recall_ids,
                             dependences, reorder,       mark,          pin,
                             edit,        suggest_vgprs, set_attribute, restore_attributes};

// What the passes share. LLVM takes one function through all four before it starts the next.
struct State : llvm::ImmutablePass {
  static inline char ID = 0;
  State() : ImmutablePass(ID) {}
  State(const State &) = delete;
  State &operator=(const State &) = delete;
  ~State() override { drop(); }

  void drop() {
    if (compile)
      arena_destroy(compile->arena);
    compile = nullptr;
    memory = Memory();
  }

  std::unique_ptr<Names> names;
  const llvm::MachineFunction *function = nullptr;
  Compile *compile = nullptr;
  Memory memory;
};

bool has_hints(const llvm::MachineFunction &function, const Names &names) {
  return llvm::any_of(function, [&](const llvm::MachineBasicBlock &block) {
    return llvm::any_of(block,
                        [&](const auto &instruction) { return is_hint(names, instruction); });
  });
}

// Leaves `state.compile` null where nothing is asked of the function.
void begin(State &state, const llvm::MachineFunction &function) {
  state.drop();
  state.function = &function;
  const llvm::Function &declared = function.getFunction();
  if (!state.names)
    state.names = std::make_unique<Names>(function);
  Subject subject{};
  subject.options = options_of(declared);
  bool asked = llvm::any_of(subject.options.value, [](const char *value) { return value; }) ||
               declared.hasFnAttribute(RESULT_ATTRIBUTE) || has_hints(function, *state.names);
  if (!asked || declared.hasFnAttribute(DISABLE_ATTRIBUTE))
    return;
  const llvm::TargetSubtargetInfo &target = function.getSubtarget();
  std::string name = function.getName().str();
  std::string cpu = target.getCPU().str();
  subject.name = name.c_str();
  subject.cpu = cpu.c_str();
  subject.wave_size = target.checkFeatures("+wavefrontsize64") ? 64 : 32;
  subject.xnack_off = target.getFeatureString().contains("-xnack");
  subject.kernel = !llvm::isCallableCC(declared.getCallingConv());
  subject.optimised = !declared.hasOptNone();
  state.compile = compile_create(&calls, &subject);
}

enum Step { PREPARE, SCHEDULE, SETTLE, FINISH };

template <Step step> struct Pass : llvm::MachineFunctionPass {
  static inline char ID = 0;
  static constexpr bool before_allocation = step <= SCHEDULE;
  Pass() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(llvm::AnalysisUsage &usage) const override {
    usage.addRequired<State>();
    usage.addRequired<llvm::AAResultsWrapperPass>();
    if (before_allocation)
      usage.addRequired<llvm::LiveIntervalsWrapperPass>();
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction &function) override {
    auto &state = getAnalysis<State>();
    if (step == PREPARE)
      begin(state, function);
    if (state.function != &function)
      return false;
    if (step == FINISH)
      unpin(function, *state.names);
    if (!state.compile)
      return step == FINISH;
    Host host{function, *state.names, state.memory,
              before_allocation ? &getAnalysis<llvm::LiveIntervalsWrapperPass>().getLIS() : nullptr,
              &getAnalysis<llvm::AAResultsWrapperPass>().getAAResults()};
    if (step == PREPARE) {
      compile_prepare(state.compile, &host);
    } else if (step == SCHEDULE) {
      compile_schedule(state.compile, &host);
    } else {
      // The report does not wait for the last pass, which -disable-post-ra leaves out.
      compile_settle(state.compile, &host);
      report(function, state.memory, std::exchange(state.compile, nullptr));
    }
    return true;
  }
};

const llvm::RegisterPass<State> state_entry("iglp-state", "iglp: state", false, true);
const llvm::RegisterPass<Pass<PREPARE>> prepare_entry("iglp-prepare", "iglp: take the hints");
const llvm::RegisterPass<Pass<SCHEDULE>> schedule_entry("iglp-schedule", "iglp: schedule");
const llvm::RegisterPass<Pass<SETTLE>> settle_entry("iglp-settle", "iglp: settle the order");
const llvm::RegisterPass<Pass<FINISH>> finish_entry("iglp-finish", "iglp: take the pins out");

const llvm::RegisterTargetPassConfigCallback insertion([](llvm::TargetMachine &machine, auto &,
                                                          llvm::TargetPassConfig *passes) {
  if (!machine.getTargetTriple().isAMDGCN() || machine.getOptLevel() == llvm::CodeGenOptLevel::None)
    return;
  passes->insertPass(&llvm::RenameIndependentSubregsID, &Pass<PREPARE>::ID);
  passes->insertPass(&llvm::MachineSchedulerID, &Pass<SCHEDULE>::ID);
  passes->insertPass(&llvm::ExpandPostRAPseudosID, &Pass<SETTLE>::ID);
  passes->insertPass(&llvm::PostMachineSchedulerID, &Pass<FINISH>::ID);
});

} // namespace
} // namespace iglp
