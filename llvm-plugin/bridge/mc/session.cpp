#include "llvm-plugin/bridge/mc/session.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCSection.h>
#include <llvm/Support/Path.h>

using namespace llvm;

static constexpr size_t mostMessages = 20;

Session::Session(McTarget &target, const McSource &source, const McListener &listener)
    : target(target), source(source), listener(listener),
      context(target.triple, target.syntax.get(), target.registers.get(), target.subtarget.get(),
              &files, &target.options),
      sections(target.target->createMCObjectFileInfo(context, true)) {
  files.AddNewSourceBuffer(MemoryBuffer::getMemBuffer({source.text, source.length}, source.path),
                           SMLoc());
  files.setIncludeDirs({sys::path::parent_path(source.path).str()});
  files.setDiagHandler(
      [](const SMDiagnostic &message, void *self) { static_cast<Session *>(self)->hear(message); },
      this);
  context.setDiagnosticHandler([this](const SMDiagnostic &message, bool, const SourceMgr &,
                                      std::vector<const MDNode *> &) { hear(message); });
  context.setObjectFileInfo(sections.get());
  context.setUseNamesOnTempLabels(true);
}

bool Session::run(MCStreamer &streamer, ArrayRef<StringRef> ignored, function_ref<void()> finish) {
  parser.reset(createMCAsmParser(files, context, streamer, *target.syntax));
  prepareParser();
  std::unique_ptr<MCTargetAsmParser> targetParser(target.target->createMCAsmParser(
      *target.subtarget, *parser, *target.opcodes, target.options));
  parser->setTargetParser(*targetParser);
  for (StringRef name : ignored)
    parser->addDirectiveHandler(name, {this, HandleDirective<Session, &Session::passOver>});
  parser->Run(false, true);
  if (!failed)
    finish();
  parser.reset();
  for (unsigned id = 1; listener.included && id <= files.getNumBuffers(); id++)
    if (files.getParentIncludeLoc(id).isValid())
      listener.included(listener.context,
                        files.getMemoryBuffer(id)->getBufferIdentifier().str().c_str());
  for (const Heard &heard : messages) {
    McMessage message = {heard.isError, heard.file.c_str(), heard.text.c_str(), heard.line,
                         heard.column};
    listener.message(listener.context, &message);
  }
  return !failed;
}

void Session::stop() {
  stopped = true;
  parser->getLexer().setBuffer(StringRef(source.text + source.length, 0));
  parser->getLexer().Lex();
}

void Session::refuse(SMLoc place, const Twine &message) {
  if (!stopped)
    parser->printError(place, message);
  stop();
}

// A note is followed by one for each open macro, the outermost last.
unsigned Session::topLevelLine(SMLoc place) {
  parser->Note(place, "");
  place = lastNote;
  while (place.isValid() && !inMainFile(place))
    place = files.getParentIncludeLoc(files.FindBufferContainingLoc(place));
  return place.isValid() ? files.FindLineNumber(place, files.getMainFileID()) : 0;
}

bool Session::writesNumbers(const MCStreamer &streamer) const {
  static constexpr StringRef directives[] = {".long",  ".int",   ".4byte", ".quad",
                                             ".8byte", ".short", ".2byte", ".byte"};
  const char *start = streamer.getStartTokLoc().getPointer(), *end = start;
  if (!parser || !start || *start != '.' || !streamer.getCurrentSectionOnly()->isText())
    return false;
  while (isAlnum(*++end))
    continue;
  return any_of(directives, [&](StringRef name) {
    return name.equals_insensitive(StringRef(start, end - start));
  });
}

void Session::hear(const SMDiagnostic &message) {
  bool isError = message.getKind() == SourceMgr::DK_Error;
  bool isNote = !isError && message.getKind() != SourceMgr::DK_Warning;
  Heard heard = {isError, message.getFilename().str(), message.getMessage().str(),
                 static_cast<uint32_t>(std::max(message.getLineNo(), 0)),
                 static_cast<uint32_t>(message.getColumnNo() + 1)};
  if (!message.getLoc().isValid())
    heard = {isError, source.path, heard.text, 0, 0};
  if (isNote) {
    lastNote = message.getLoc();
    // A fault in an expansion is placed at the statement that asked for it.
    if (!messages.empty() && messages.back().file == "<instantiation>")
      messages.back() = {messages.back().isError, heard.file, messages.back().text, heard.line,
                         heard.column};
  } else if (!stopped && (isError || messages.size() < mostMessages)) {
    messages.push_back(heard);
    if (isError && messages.size() >= mostMessages && parser)
      stop();
  }
  failed |= isError;
}

bool Session::passOver(StringRef, SMLoc) {
  parser->eatToEndOfStatement();
  return false;
}
