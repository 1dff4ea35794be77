// The passes, and their places in LLVM's code generator.
#include "host.h"

extern "C" {
#include "llvm-plugin/results.h"
}

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>
#include <llvm/Target/TargetMachine.h>

#include <bitset>
#include <memory>

namespace iglp {
namespace {

// Runs a call that allocates, with the guard of the C code above it out of reach.
template <auto call, class... Rest> auto unguarded(Host *host, Arena *arena, Rest... rest) {
  Exhaustion *before = arena_end_with(arena, run_out_of_memory);
  llvm::scope_exit restore([&] { arena_end_with(arena, before); });
  return call(host, arena, rest...);
}

constexpr HostCalls calls = {unguarded<snapshot>,
                             erase_hints,
                             remember_ids,
                             unguarded<recall_ids>,
                             unguarded<dependences>,
                             apply,
                             suggest_vgprs,
                             set_attribute,
                             restore_attributes,
                             split_clusters,
                             unguarded<try_function>,
                             unguarded<assemble>,
                             lane_addresses};

enum Phase : uint8_t { PREPARE, SCHEDULE, SETTLE, FINISH, FENCES, MEND, PHASE_COUNT };

// What the passes share. LLVM takes one function through them all before it starts the next.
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

  std::bitset<PHASE_COUNT> phases; // that are in LLVM's pipeline, which options may cut short
  std::unique_ptr<Names> names;
  Trials trials;
  llvm::StringMap<Surveyed> surveyed;
  Compile *compile = nullptr;
  Memory memory;
};

bool has_hints(const llvm::MachineFunction &function, const Names &names) {
  return llvm::any_of(function, [&](const llvm::MachineBasicBlock &block) {
    return llvm::any_of(block,
                        [&](const auto &instruction) { return is_hint(names, instruction); });
  });
}

const char *find_obstacle(const State &state, const llvm::MachineFunction &function) {
  if (function.getTarget().getOptLevel() == llvm::CodeGenOptLevel::None)
    return "iglp's passes do not run at -O0";
  if (!state.phases[PREPARE])
    return "the compile starts too late for iglp: expected "
           "-start-before=rename-independent-subregs "
           "or earlier";
  return state.phases[SCHEDULE] ? nullptr : "the compile stops before iglp's scheduler";
}

// Leaves `state.compile` null where nothing is asked of the function.
void begin(State &state, const llvm::MachineFunction &function) {
  state.drop();
  const llvm::Function &declared = function.getFunction();
  if (!state.names)
    state.names = std::make_unique<Names>(function);
  Subject subject = subject_of(declared, function.getSubtarget());
  if (auto found = state.surveyed.find(function.getName()); found != state.surveyed.end()) {
    subject.treatment = found->second.treatment;
    subject.withdrawn = found->second.withdrawn.empty() ? nullptr : found->second.withdrawn.c_str();
  }
  bool asked = llvm::any_of(subject.options.value, [](const char *value) { return value; }) ||
               declared.hasFnAttribute(RESULT_ATTRIBUTE) || subject.withdrawn ||
               has_hints(function, *state.names);
  if (!asked || declared.hasFnAttribute(DISABLE_ATTRIBUTE))
    return;
  subject.allocated = state.phases[SETTLE];
  subject.unexpected_opcode = state.names->unexpected_opcode;
  subject.obstacle = find_obstacle(state, function);
  state.compile = compile_create(&calls, &subject);
}

uint32_t time_tried_loops(State &state, llvm::MachineFunction &function) {
  if (!state.compile || !state.trials.parent || state.trials.whole_module)
    return 0;
  Host host{function, *state.names, state.memory, state.trials, state.compile->subject,
            nullptr,  nullptr,      false};
  return compile_time_loops(state.compile, &host, function.getFrameInfo().getStackSize());
}

struct SurveyPass : llvm::ModulePass {
  static inline char ID = 0;
  SurveyPass() : ModulePass(ID) {}

  void getAnalysisUsage(llvm::AnalysisUsage &usage) const override {
    usage.addRequired<State>();
    usage.addRequired<llvm::TargetPassConfig>();
  }

  bool runOnModule(llvm::Module &module) override {
    state = &getAnalysis<State>();
    state->surveyed = survey(
        module, getAnalysis<llvm::TargetPassConfig>().getTM<llvm::TargetMachine>(), state->trials);
    return true;
  }

  // No trial gets back to the host's own code.
  bool doFinalization(llvm::Module &) override {
    if (state)
      end_trial(state->trials);
    return false;
  }

  State *state = nullptr;
};

template <Phase phase> struct Pass : llvm::MachineFunctionPass {
  static inline char ID = 0;
  static constexpr bool before_allocation = phase <= SCHEDULE;
  Pass() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(llvm::AnalysisUsage &usage) const override {
    usage.addRequired<State>();
    if (phase <= FINISH)
      usage.addRequired<llvm::AAResultsWrapperPass>();
    if (before_allocation)
      usage.addRequired<llvm::LiveIntervalsWrapperPass>();
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool doInitialization(llvm::Module &module) override {
    getAnalysisIfAvailable<State>()->phases.set(phase);
    return MachineFunctionPass::doInitialization(module);
  }

  bool runOnMachineFunction(llvm::MachineFunction &function) override {
    auto &state = getAnalysis<State>();
    bool first = (state.phases << (PHASE_COUNT - phase)).none();
    bool last = (state.phases >> (phase + 1)).none();
    if (first)
      begin(state, function);
    if (phase == SETTLE)
      record_footprint(state.trials, function, *state.names, time_tried_loops(state, function));
    if (!state.compile)
      return false;
    Host host{function,
              *state.names,
              state.memory,
              state.trials,
              state.compile->subject,
              before_allocation ? &getAnalysis<llvm::LiveIntervalsWrapperPass>().getLIS() : nullptr,
              phase <= FINISH ? &getAnalysis<llvm::AAResultsWrapperPass>().getAAResults() : nullptr,
              phase == MEND};
    if (first) // where that is not the first phase, it only says what stands in the way
      compile_prepare(state.compile, &host);
    if (phase == SCHEDULE)
      compile_schedule(state.compile, &host);
    if (phase == SETTLE)
      compile_settle(state.compile, &host);
    if (phase == FINISH)
      compile_finish(state.compile, &host);
    if (phase == FINISH || (phase == MEND && !state.phases[FINISH]))
      unpin(function, *state.names);
    if (phase == FENCES)
      compile_note_fences(state.compile, &host);
    if (phase == MEND)
      compile_mend(state.compile, &host);
    if (last)
      report(function, state.memory, std::exchange(state.compile, nullptr));
    return true;
  }
};

const llvm::RegisterPass<State> state_entry("iglp-state", "iglp: state", false, true);
const llvm::RegisterPass<SurveyPass> survey_entry("iglp-survey", "iglp: survey the module");
const llvm::RegisterPass<Pass<PREPARE>> prepare_entry("iglp-prepare", "iglp: take the hints");
const llvm::RegisterPass<Pass<SCHEDULE>> schedule_entry("iglp-schedule", "iglp: schedule");
const llvm::RegisterPass<Pass<SETTLE>> settle_entry("iglp-settle", "iglp: settle the order");
const llvm::RegisterPass<Pass<FINISH>> finish_entry("iglp-finish", "iglp: finish the order");
const llvm::RegisterPass<Pass<FENCES>> fences_entry("iglp-fences", "iglp: note the fences' waits");
const llvm::RegisterPass<Pass<MEND>> mend_entry("iglp-mend", "iglp: add missing waits and nops");

// AMDGPU's own passes have no installed header.
llvm::AnalysisID pass_named(llvm::StringRef name) {
  const llvm::PassInfo *found = llvm::PassRegistry::getPassRegistry()->getPassInfo(name);
  return found ? found->getTypeInfo() : &llvm::PostRAHazardRecognizerID;
}

void insert_passes(llvm::TargetMachine &machine, llvm::legacy::PassManagerBase &manager,
                   llvm::TargetPassConfig *passes) {
  note_code_generator();
  if (!machine.getTargetTriple().isAMDGCN())
    return;
  passes->insertPass(pass_named("amdgpu-wait-sgpr-hazards"), &Pass<MEND>::ID);
  if (machine.getOptLevel() == llvm::CodeGenOptLevel::None)
    return;
  if (!llvm::TargetPassConfig::hasLimitedCodeGenPipeline())
    manager.add(new SurveyPass);
  passes->insertPass(&llvm::RenameIndependentSubregsID, &Pass<PREPARE>::ID);
  passes->insertPass(&llvm::MachineSchedulerID, &Pass<SCHEDULE>::ID);
  passes->insertPass(&llvm::ExpandPostRAPseudosID, &Pass<SETTLE>::ID);
  passes->insertPass(&llvm::PostMachineSchedulerID, &Pass<FINISH>::ID);
  passes->insertPass(pass_named("si-memory-legalizer"), &Pass<FENCES>::ID);
}

const llvm::RegisterTargetPassConfigCallback insertion(insert_passes);

} // namespace
} // namespace iglp
