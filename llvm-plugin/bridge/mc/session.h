// One run of LLVM's assembly parser over one source.
#ifndef IGLP_BRIDGE_MC_SESSION_H
#define IGLP_BRIDGE_MC_SESSION_H

#include "llvm-plugin/bridge/mc/target.h"

#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCAsmParserExtension.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSymbol.h>
#include <llvm/Support/SourceMgr.h>

class Session : public llvm::MCAsmParserExtension {
public:
  McTarget &target;
  const McSource &source;
  const McListener &listener;
  llvm::SourceMgr files;
  llvm::MCContext context;
  std::unique_ptr<llvm::MCAsmParser> parser;

  Session(McTarget &target, const McSource &source, const McListener &listener);

  // `ignored` names directives to pass over, and `finish` runs after the last statement. Returns
  // false after an error.
  bool run(llvm::MCStreamer &streamer, llvm::ArrayRef<llvm::StringRef> ignored,
           llvm::function_ref<void()> finish);

  // The parser has no call for this, but ends when its input does.
  void stop();
  bool isStopped() const { return stopped; }
  void refuse(llvm::SMLoc place, const llvm::Twine &message);

  bool inMainFile(llvm::SMLoc place) const {
    return place.getPointer() >= source.text && place.getPointer() <= source.text + source.length;
  }
  unsigned topLevelLine(llvm::SMLoc place);
  // Whether the streamer is at a statement such as .long, in a section of code.
  bool writesNumbers(const llvm::MCStreamer &streamer) const;

protected:
  // Runs once `parser` exists, and before it reads anything.
  virtual void prepareParser() = 0;

private:
  struct Heard {
    bool isError;
    std::string file, text;
    uint32_t line, column;
  };
  std::unique_ptr<llvm::MCObjectFileInfo> sections;
  std::vector<Heard> messages;
  llvm::SMLoc lastNote;
  bool failed = false, stopped = false;

  void hear(const llvm::SMDiagnostic &message);
  bool passOver(llvm::StringRef, llvm::SMLoc);
};

#endif
