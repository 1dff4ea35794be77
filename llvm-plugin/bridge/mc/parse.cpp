// Runs LLVM's assembly parser into a listener.
#include "llvm-plugin/bridge/mc/budget.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/FormattedStream.h>

using namespace llvm;

namespace {

// Passes on what the parser emits. Asked to make line tables, the parser names the top-level line
// of each instruction, which is the only cheap way to learn where a macro was called.
class Recorder : public MCStreamer {
public:
  explicit Recorder(BudgetedSession &session)
      : MCStreamer(session.context), session(session), listener(session.listener) {
    getContext().setGenDwarfForAssembly(true);
    getContext().setGenDwarfFileNumber(1);
  }

  void emitDwarfLocDirective(unsigned, unsigned line, unsigned, unsigned, unsigned, unsigned,
                             StringRef, StringRef) override {
    lineChanged = line != statedLine;
    statedLine = line;
  }

  void addBlankLine() override { session.budget.noteBlankLine(); }
  void addExplicitComment(const Twine &) override { session.budget.noteLineEnd(); }

  void emitInstruction(const MCInst &instruction, const MCSubtargetInfo &) override {
    bool expanded = !session.inMainFile(instruction.getLoc());
    if (!expanded || !session.source.has_includes)
      topLine = statedLine;
    else if (lineChanged || !wasExpanded) // the stated line may be that of an included file
      topLine = session.topLevelLine(instruction.getLoc());
    wasExpanded = expanded;
    session.budget.noteInstruction(instruction.getLoc());
    enterSection();
    for (const MCOperand &operand : instruction)
      if (operand.isExpr())
        noteUses(*operand.getExpr(), MC_USE_OPERAND);
    McInstruction copy;
    session.target.copyInstruction(instruction, copy,
                                   [this](const MCSymbol &symbol) { return number(symbol); });
    if (!listener.instruction(listener.context, &copy, topLine, expanded))
      session.stop();
  }

  void emitLabel(MCSymbol *symbol, SMLoc place) override {
    MCStreamer::emitLabel(symbol, place);
    if (place.isValid())
      noteDirective();
    if (!getCurrentSectionOnly()->isText() || symbol == getCurrentSectionOnly()->getBeginSymbol())
      return;
    // One with no place is the parser's own, as for a dot in an expression.
    enterSection();
    listener.label(listener.context, number(*symbol), lineOf(place));
  }

  bool emitSymbolAttribute(MCSymbol *symbol, MCSymbolAttr attribute) override {
    if (attribute == MCSA_ELF_TypeFunction)
      listener.function(listener.context, number(*symbol));
    else if (attribute == MCSA_Global || attribute == MCSA_Weak)
      listener.use(listener.context, number(*symbol), MC_USE_EXPORT);
    noteDirective();
    return true;
  }

  void changeSection(MCSection *section, uint32_t subsection) override {
    MCStreamer::changeSection(section, subsection);
    getContext().addGenDwarfSection(section);
    noteDirective();
  }

  void emitAssignment(MCSymbol *symbol, const MCExpr *value) override {
    MCStreamer::emitAssignment(symbol, value);
    noteUses(*value, MC_USE_DATA);
    visited.clear();
    visitUsedExpr(*value);
    session.budget.noteAssignment(*symbol, visited);
    if (const auto *meaning = dyn_cast<MCSymbolRefExpr>(value))
      listener.alias(listener.context, number(*symbol), number(meaning->getSymbol()));
    noteDirective();
  }
  void emitWeakReference(MCSymbol *symbol, const MCSymbol *meaning) override {
    emitAssignment(symbol, MCSymbolRefExpr::create(meaning, getContext()));
  }
  void emitRelocDirective(const MCExpr &offset, StringRef, const MCExpr *value, SMLoc) override {
    noteUses(offset, MC_USE_DATA);
    if (value)
      noteUses(*value, MC_USE_DATA);
    noteDirective();
  }
  void visitUsedSymbol(const MCSymbol &symbol) override {
    visited.push_back(&symbol);
    if (std::optional<McUse> use = currentUse)
      listener.use(listener.context, number(symbol), *use);
  }

  void emitBytes(StringRef bytes) override {
    noteData([&] { return toHex(bytes, true); }, session.writesNumbers(*this));
  }
  void emitValueImpl(const MCExpr *value, unsigned size, SMLoc) override {
    noteUses(*value, MC_USE_DATA);
    noteData([&] { return formatv("{0}, in {1} bytes", spell(*value), size).str(); });
  }
  void emitULEB128Value(const MCExpr *value) override { emitValueImpl(value, 0, SMLoc()); }
  void emitSLEB128Value(const MCExpr *value) override { emitValueImpl(value, 0, SMLoc()); }
  void emitValueToOffset(const MCExpr *offset, unsigned char value, SMLoc) override {
    noteUses(*offset, MC_USE_DATA);
    int64_t bytes = 0;
    if (offset->evaluateAsAbsolute(bytes))
      session.budget.noteFill(*this, bytes, 1);
    noteData([&] { return formatv("{0}, up to {1}", unsigned{value}, spell(*offset)).str(); });
  }
  void emitFill(const MCExpr &count, uint64_t value, SMLoc place) override {
    emitFill(count, 1, static_cast<int64_t>(value), place);
  }
  void emitFill(const MCExpr &count, int64_t size, int64_t value, SMLoc) override {
    noteUses(count, MC_USE_DATA);
    int64_t times = 0;
    if (count.evaluateAsAbsolute(times))
      session.budget.noteFill(*this, times, size);
    noteData(
        [&] { return formatv("{0} times {1}, in {2} bytes", spell(count), value, size).str(); });
  }
  void emitValueToAlignment(Align alignment, int64_t value, uint8_t size, unsigned) override {
    session.budget.noteAlignment(*this, alignment);
    if (alignment <= 4 || (size == 4 && static_cast<uint32_t>(value) == nopEncoding))
      noteDirective();
    else
      noteData([&] {
        return formatv("{0:x}, up to a multiple of {1}", value, alignment.value()).str();
      });
  }
  void emitCodeAlignment(Align alignment, const MCSubtargetInfo *, unsigned) override {
    session.budget.noteAlignment(*this, alignment);
    noteDirective();
  }
  void emitCommonSymbol(MCSymbol *, uint64_t, Align) override { noteDirective(); }

private:
  BudgetedSession &session;
  const McListener &listener;
  DenseMap<const MCSymbol *, uint32_t> numbers;
  std::vector<const MCSymbol *> visited;
  MCSectionSubPair codeSection;
  unsigned statedLine = 0, topLine = 0, buffersAtCall = 0, lineOfCall = 0;
  bool lineChanged = false, wasExpanded = false;
  std::optional<McUse> currentUse;
  static constexpr uint32_t nopEncoding = 0xbf800000;

  void noteUses(const MCExpr &value, McUse use) {
    if (isDebugSection(getCurrentSectionOnly()->getName()))
      return;
    currentUse = use;
    visitUsedExpr(value);
    currentUse.reset();
  }

  uint32_t number(const MCSymbol &symbol) {
    auto [entry, isNew] = numbers.try_emplace(&symbol, numbers.size());
    if (isNew)
      listener.symbol(listener.context, symbol.getName().str().c_str(), symbol.isTemporary());
    return entry->second;
  }

  unsigned lineOf(SMLoc place) const {
    return session.inMainFile(place)
               ? session.files.FindLineNumber(place, session.files.getMainFileID())
               : 0;
  }

  void enterSection() {
    if (codeSection.first && codeSection != getCurrentSection())
      listener.other_section(listener.context);
    codeSection = getCurrentSection();
  }

  void noteDirective() {
    SMLoc place = session.parser->getTok().getLoc();
    if (place.isValid() && !session.inMainFile(place))
      listener.expanded_directive(listener.context);
  }

  std::string spell(const MCExpr &value) const {
    std::string text;
    raw_string_ostream stream(text);
    session.target.syntax->printExpr(stream, value);
    return text;
  }

  void noteData(function_ref<std::string()> content, bool isNumber = false) {
    noteDirective();
    if (!getCurrentSectionOnly()->isText())
      return;
    enterSection();
    unsigned line = lineOf(getStartTokLoc());
    listener.data(listener.context, content().c_str(), isNumber && !line ? callLine() : line,
                  isNumber);
  }

  // The top-level line of the open expansion, or 0. LLVM searches all buffers for it, and each
  // expansion has one.
  unsigned callLine() {
    constexpr unsigned mostBuffers = 8192;
    unsigned buffers = session.files.getNumBuffers();
    if (std::exchange(buffersAtCall, buffers) != buffers)
      lineOfCall = buffers <= mostBuffers ? session.topLevelLine(getStartTokLoc()) : 0;
    return lineOfCall;
  }
};

// `printed` has the target's directives as LLVM spells them.
void copyDeclarations(StringRef printed, const McListener &listener) {
  std::string kernel;
  while (!printed.empty()) {
    StringRef line;
    std::tie(line, printed) = printed.split('\n');
    auto [key, rest] = line.trim().split(' ');
    uint64_t value = 0;
    if (key == ".amdhsa_kernel") {
      kernel = rest.str();
    } else if (key == ".amdgpu_metadata") {
      StringRef yaml;
      std::tie(yaml, printed) = printed.split("\t.end_amdgpu_metadata");
      msgpack::Document metadata;
      if (metadata.fromYAML(yaml))
        copyKernelFacts(metadata, listener.kernel_fact, listener.context);
    } else if (!kernel.empty() && !rest.getAsInteger(0, value)) {
      listener.kernel_fact(listener.context, kernel.c_str(), key.str().c_str(), value);
    }
  }
}

} // namespace

void mc_parse(McTarget *target, const McSource *source, const McListener *listener) {
  BudgetedSession session(*target, *source, *listener);
  std::string printed;
  raw_string_ostream plain(printed);
  formatted_raw_ostream stream(plain);
  Recorder recorder(session);
  target->target->createAsmTargetStreamer(recorder, stream, target->printer.get());
  // The source's own line information would turn the recorder's off.
  if (!session.run(recorder, {".print", ".file", ".loc"}, [] {}))
    return;
  stream.flush();
  copyDeclarations(printed, *listener);
}
