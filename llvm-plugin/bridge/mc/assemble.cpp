// Runs LLVM's assembler, and notes where each instruction lands.
#include "llvm-plugin/bridge/mc/budget.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCAssembler.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCELFStreamer.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCSectionELF.h>
#include <llvm/MC/MCValue.h>

using namespace llvm;

namespace {

class Placer : public MCELFStreamer {
public:
  using MCELFStreamer::MCELFStreamer;
  BudgetedSession *session = nullptr;

  void addBlankLine() override { session->budget.noteBlankLine(); }
  void addExplicitComment(const Twine &) override { session->budget.noteLineEnd(); }

  void emitInstruction(const MCInst &instruction, const MCSubtargetInfo &subtarget) override {
    session->budget.noteInstruction(instruction.getLoc());
    const MCInstrDesc &description = session->target.opcodes->get(instruction.getOpcode());
    inBranch = description.isBranch() || description.isCall();
    Mark start = here();
    MCELFStreamer::emitInstruction(instruction, subtarget);
    marks.emplace_back(start, here());
    inBranch = false;
  }

  void emitBytes(StringRef bytes) override {
    bool isNumber = !inExpression && !isComplete && session->writesNumbers(*this);
    Mark start = here();
    MCELFStreamer::emitBytes(bytes);
    if (isNumber)
      marks.emplace_back(start, here());
  }

  // The parser alone could not work this value out, so it is no number.
  void emitValueImpl(const MCExpr *value, unsigned size, SMLoc place) override {
    inExpression = true;
    MCELFStreamer::emitValueImpl(value, size, place);
    inExpression = false;
  }

  void emitAssignment(MCSymbol *symbol, const MCExpr *value) override {
    MCELFStreamer::emitAssignment(symbol, value);
    if (!isa<MCConstantExpr>(value))
      assignments.emplace_back(symbol, getStartTokLoc());
  }

  void visitUsedSymbol(const MCSymbol &symbol) override {
    MCELFStreamer::visitUsedSymbol(symbol);
    if (used)
      used->insert(&symbol);
    else if (inBranch || symbol.isTemporary())
      needed.insert(&symbol);
  }

  void emitFill(const MCExpr &count, uint64_t value, SMLoc place) override {
    noteFill(count, 1, place);
    MCELFStreamer::emitFill(count, value, place);
  }
  void emitFill(const MCExpr &count, int64_t size, int64_t value, SMLoc place) override {
    if (noteFill(count, size, place))
      MCELFStreamer::emitFill(count, size, value, place);
  }
  void emitValueToOffset(const MCExpr *offset, unsigned char value, SMLoc place) override {
    noteFill(*offset, 1, place);
    MCELFStreamer::emitValueToOffset(offset, value, place);
  }

  // LLVM looks for ever for a number of nops that fills a part of a word.
  void emitCodeAlignment(Align alignment, const MCSubtargetInfo *subtarget,
                         unsigned most) override {
    emitValueToAlignment(std::min(alignment, Align(4)), 0, 1, most);
    if (alignment > 4)
      MCELFStreamer::emitCodeAlignment(alignment, subtarget, most);
  }

  // LLVM aborts on a size that has no value, as in a snippet cut from a larger file.
  void emitELFSize(MCSymbol *symbol, const MCExpr *size) override {
    sizes.emplace_back(symbol, size);
  }

  void complete() {
    isComplete = true;
    // LLVM's writer would end the process at these.
    for (auto [symbol, place] : assignments)
      if (!canBeWritten(*symbol))
        session->refuse(place, "expected a value for '" + symbol->getName() +
                                   "', found one that rests on an undefined symbol");
    for (auto [symbol, size] : sizes)
      if (hasValue(*size))
        MCELFStreamer::emitELFSize(symbol, size);
    for (const Fill &fill : lateFills) {
      MCValue value;
      if (!fill.count->evaluateAsRelocatable(value, &getAssembler()) || value.getSubSym())
        session->refuse(fill.place, "expected a size that does not depend on alignment");
      else
        session->budget.noteFill(*this, value.getConstant(), fill.size, fill.place);
    }
    if (session->isStopped())
      return;
    for (const MCSymbol *symbol : needed.takeVector()) {
      if (symbol->isVariable() || symbol->isDefined())
        continue;
      switchSection(getContext().getELFSection(".undefined", ELF::SHT_PROGBITS, 0));
      emitLabel(const_cast<MCSymbol *>(symbol));
      emitInt32(0);
    }
    finish();
  }

  // The writer has numbered the sections as the file does.
  std::vector<McExtent> extents() {
    std::vector<McExtent> result;
    result.reserve(marks.size());
    for (const auto &[start, end] : marks)
      result.push_back({start.fragment->getParent()->getOrdinal(),
                        static_cast<uint32_t>(offsetOf(end) - offsetOf(start)), offsetOf(start)});
    return result;
  }

private:
  struct Mark {
    const MCFragment *fragment;
    uint64_t offset;
  };
  struct Fill {
    const MCExpr *count;
    int64_t size;
    SMLoc place;
  };
  std::vector<std::pair<Mark, Mark>> marks;
  std::vector<Fill> lateFills;
  std::vector<std::pair<MCSymbol *, const MCExpr *>> sizes;
  SetVector<const MCSymbol *> needed, *used = nullptr;
  std::vector<std::pair<const MCSymbol *, SMLoc>> assignments;
  bool inBranch = false, inExpression = false, isComplete = false;

  Mark here() const { return {getCurrentFragment(), getCurrentFragment()->getFixedSize()}; }
  uint64_t offsetOf(Mark mark) {
    return getAssembler().getFragmentOffset(*mark.fragment) + mark.offset;
  }

  bool hasValue(const MCExpr &expression) {
    MCValue value;
    if (!expression.evaluateAsRelocatable(value, &getAssembler()))
      return false;
    const MCSymbol *end = value.getAddSym(), *start = value.getSubSym();
    return value.isAbsolute() || (end && start && end->isInSection() && start->isInSection() &&
                                  &end->getSection() == &start->getSection());
  }

  bool canBeWritten(const MCSymbol &symbol) {
    MCValue value;
    if (symbol.isTemporary() || !symbol.isVariable())
      return true;
    if (!symbol.getVariableValue()->evaluateAsRelocatable(value, &getAssembler()))
      return !restsOnUndefined(*symbol.getVariableValue());
    return !value.getSubSym() || !restsOnUndefined(*symbol.getVariableValue());
  }

  // One that rests only on labels may get its value from the layout.
  bool restsOnUndefined(const MCExpr &expression) {
    SetVector<const MCSymbol *> found;
    used = &found;
    visitUsedExpr(expression);
    for (size_t i = 0; i < found.size(); i++)
      if (found[i]->isVariable())
        visitUsedExpr(*found[i]->getVariableValue());
    used = nullptr;
    return any_of(found, [](const MCSymbol *at) { return !at->isVariable() && at->isUndefined(); });
  }

  // A count may rest on labels, or on a symbol that is set further down.
  bool noteFill(const MCExpr &count, int64_t size, SMLoc place) {
    int64_t times = 0;
    if (count.evaluateAsAbsolute(times, getAssembler()))
      session->budget.noteFill(*this, times, size);
    else
      lateFills.push_back({&count, size, place});
    return !session->isStopped();
  }
};

MCStreamer *createPlacer(const Triple &, MCContext &context,
                         std::unique_ptr<MCAsmBackend> &&backend,
                         std::unique_ptr<MCObjectWriter> &&writer,
                         std::unique_ptr<MCCodeEmitter> &&encoder) {
  return new Placer(context, std::move(backend), std::move(writer), std::move(encoder));
}

} // namespace

void mc_assemble(McTarget *target, const McSource *source, const McListener *listener,
                 void (*take)(void *context, const char *bytes, size_t size,
                              const McExtent *extents, size_t count)) {
  BudgetedSession session(*target, *source, *listener);
  SmallString<0> object;
  raw_svector_ostream stream(object);
  std::unique_ptr<MCAsmBackend> backend(
      target->target->createMCAsmBackend(*target->subtarget, *target->registers, target->options));
  std::unique_ptr<MCObjectWriter> writer = backend->createObjectWriter(stream);
  std::unique_ptr<MCCodeEmitter> encoder(
      target->target->createMCCodeEmitter(*target->opcodes, session.context));
  // Only a target can give a streamer its AMDGPU half, so a copy of the target makes ours.
  Target maker = *target->target;
  TargetRegistry::RegisterELFStreamer(maker, createPlacer);
  std::unique_ptr<Placer> placer(static_cast<Placer *>(
      maker.createMCObjectStreamer(target->triple, session.context, std::move(backend),
                                   std::move(writer), std::move(encoder), *target->subtarget)));
  placer->session = &session;
  if (!session.run(*placer, {".print"}, [&] { placer->complete(); }))
    return;
  std::vector<McExtent> extents = placer->extents();
  take(listener->context, object.data(), object.size(), extents.data(), extents.size());
}
