// The plugin's entry, which registers the IR pass. clang and lld load only a library that has one.
#include "llvm-plugin/codegen/host.h"

extern "C" {
#include "annotate.h"
#include "strategies/registry.h"
}

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/WithColor.h>

#include <optional>

namespace iglp {
namespace {

void tell(LLVMContextRef handle, Telling telling, LLVMValueRef place, const char *text) {
  llvm::LLVMContext &context = *llvm::unwrap(handle);
  auto *instruction = llvm::cast_if_present<llvm::Instruction>(llvm::unwrap(place));
  if (telling == TELL_ANNOTATED)
    context.diagnose(llvm::OptimizationRemark("iglp", "Annotated", instruction) << text);
  else if (telling == TELL_LEFT_ALONE)
    context.diagnose(llvm::OptimizationRemarkMissed("iglp", "LeftAlone", instruction) << text);
  else
    context.diagnose(
        llvm::DiagnosticInfoGeneric(llvm::Twine("iglp-annotate: ") + text,
                                    telling == TELL_ERROR ? llvm::DS_Error : llvm::DS_Warning));
}

struct AnnotatePass : llvm::PassInfoMixin<AnnotatePass> {
  explicit AnnotatePass(uint32_t strategy) : strategy(strategy) {}

  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) const {
    annotate_module(llvm::wrap(&module), strategy, tell);
    return llvm::PreservedAnalyses::none();
  }

  uint32_t strategy;
};

struct WitnessPass : llvm::PassInfoMixin<WitnessPass> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
    if (module.getTargetTriple().isAMDGCN())
      note_optimiser();
    return llvm::PreservedAnalyses::all();
  }
};

std::optional<uint32_t> parse_strategy(llvm::StringRef name) {
  if (name == "auto")
    return ANNOTATE_AUTO;
  std::string known;
  for (uint32_t number = 0; const Strategy *strategy = strategy_by_number(number); number++) {
    if (name == strategy->name || name == std::to_string(number))
      return number;
    known += std::string(strategy->name) + " (" + std::to_string(number) + "), ";
  }
  // A pipeline's parser can only refuse, not say why.
  llvm::WithColor::error() << "iglp-annotate: expected a strategy: " << known << "or auto; found '"
                           << name << "'\n";
  return std::nullopt;
}

bool parse(llvm::StringRef text, llvm::ModulePassManager &passes,
           llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
  if (!text.consume_front("iglp-annotate"))
    return false;
  if (text.empty())
    text = "<auto>";
  if (!text.consume_front("<") || !text.consume_back(">"))
    return false;
  std::optional<uint32_t> strategy = parse_strategy(text);
  if (strategy)
    passes.addPass(AnnotatePass(*strategy));
  return strategy.has_value();
}

void register_passes(llvm::PassBuilder &builder) {
  builder.registerPipelineParsingCallback(parse);
  builder.registerOptimizerLastEPCallback(
      [](llvm::ModulePassManager &passes, auto, auto) { passes.addPass(WitnessPass()); });
}

} // namespace
} // namespace iglp

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "iglp", LLVM_VERSION_STRING, iglp::register_passes};
}
