// The options of one function: from the command line, its attributes and its annotations.
#include "host.h"

extern "C" {
#include "llvm-plugin/results.h"
}

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>

#include <array>
#include <atomic>
#include <cstdio>

namespace iglp {
namespace {

std::string full_name(int option) {
  return std::string("iglp-") + option_descriptions[option].name;
}

struct Flag {
  explicit Flag(int option) : name(full_name(option)), value(llvm::StringRef(name)) {
    const OptionDescription &description = option_descriptions[option];
    value.setDescription(description.help);
    value.setValueStr(description.value ? description.value : "true|false");
    value.setValueExpectedFlag(description.value ? llvm::cl::ValueRequired
                                                 : llvm::cl::ValueOptional);
  }

  std::string name;
  llvm::cl::opt<std::string> value;
};

const auto flags = [] {
  std::array<std::unique_ptr<Flag>, OPTION_COUNT> all;
  for (int option = 0; option < OPTION_COUNT; option++)
    all[option] = std::make_unique<Flag>(option);
  return all;
}();

// Source code cannot set a string attribute, so HIP says annotate("iglp-NAME=VALUE").
void read_annotations(const llvm::Function &function, Options &options) {
  const llvm::GlobalVariable *all = function.getParent()->getNamedGlobal("llvm.global.annotations");
  if (!all || !all->hasInitializer())
    return;
  for (const llvm::Use &use : all->getInitializer()->operands()) {
    const auto *entry = llvm::dyn_cast<llvm::ConstantStruct>(use.get());
    llvm::StringRef text;
    if (!entry || entry->getNumOperands() < 2 ||
        entry->getOperand(0)->stripPointerCasts() != &function ||
        !llvm::getConstantStringInfo(entry->getOperand(1)->stripPointerCasts(), text))
      continue;
    auto [name, value] = text.split('=');
    for (int option = 0; option < OPTION_COUNT; option++)
      if (name == full_name(option)) // the context keeps the attribute's terminated copy
        options.value[option] =
            llvm::Attribute::get(function.getContext(), name, value).getValueAsString().data();
  }
}

Options options_of(const llvm::Function &function) {
  Options general{};
  Options attributes{};
  Options annotations{};
  for (int option = 0; option < OPTION_COUNT; option++) {
    const Flag &flag = *flags[option];
    if (flag.value.getNumOccurrences())
      general.value[option] = flag.value.c_str();
    if (llvm::Attribute given = function.getFnAttribute(flag.name); given.isValid())
      attributes.value[option] = given.getValueAsString().data();
  }
  read_annotations(function, annotations);
  return options_override(options_override(general, attributes), annotations);
}

// Two ways to run llc never ask a plugin for its passes, and nor does a compile that leaves the
// code to the link. Only the end of the run shows them.
struct Bypass {
  Bypass() = default;
  Bypass(const Bypass &) = delete;
  Bypass &operator=(const Bypass &) = delete;

  ~Bypass() {
    auto given = [](const auto &flag) { return flag->value.getNumOccurrences(); };
    auto used = llvm::find_if(ways, [](auto *way) { return way && way->getNumOccurrences(); });
    if (asked_for_passes || llvm::none_of(flags, given))
      return;
    if (used == ways.end()) {
      if (optimised)
        (void)std::fputs("warning: iglp: the options have no effect, since this step makes no "
                         "code; under -fgpu-rdc or LTO, give them to the link\n",
                         stderr);
      return;
    }
    const Flag &flag = *flags[OPTION_STRICT];
    bool strict = flag.value.getNumOccurrences() && option_is_on(flag.value.c_str());
    (void)std::fprintf(stderr, "%s: iglp: the passes do not run under -%s\n",
                       strict ? "error" : "warning", (*used)->ArgStr.str().c_str());
    if (strict)
      std::_Exit(EXIT_FAILURE);
  }

  std::atomic<bool> asked_for_passes = false, optimised = false;
  std::array<const llvm::cl::Option *, 2> ways = {
      llvm::cl::getRegisteredOptions().lookup("enable-new-pm"),
      llvm::cl::getRegisteredOptions().lookup("run-pass")};
} bypass;

} // namespace

void note_code_generator() { bypass.asked_for_passes = true; }
void note_optimiser() { bypass.optimised = true; }

Subject subject_of(const llvm::Function &function, const llvm::TargetSubtargetInfo &target) {
  // The context keeps an attribute's text, with a terminator.
  auto kept = [&](llvm::StringRef text) {
    return text.empty() ? ""
                        : llvm::Attribute::get(function.getContext(), "iglp", text)
                              .getValueAsString()
                              .data();
  };
  Subject subject{};
  subject.name = kept(function.getName());
  subject.cpu = kept(target.getCPU());
  subject.options = options_of(function);
  subject.wave_size = target.checkFeatures("+wavefrontsize64") ? 64 : 32;
  subject.xnack_off = target.getFeatureString().contains("-xnack");
  subject.kernel = !llvm::isCallableCC(function.getCallingConv());
  subject.optimised = !function.hasOptNone();
  subject.has_debug_info = function.getSubprogram();
  const llvm::LLVMContext &context = function.getContext();
  subject.explained =
      function.getFnAttribute(RESULT_ATTRIBUTE).getValueAsString() == RESULT_EXPLAINED ||
      context.getLLVMRemarkStreamer() ||
      context.getDiagHandlerPtr()->isAnalysisRemarkEnabled("iglp");
  return subject;
}

} // namespace iglp
