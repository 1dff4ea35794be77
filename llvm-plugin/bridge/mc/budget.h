// Keeps what macros, repetitions, included files and fills make within McLimits. LLVM has no limit
// of its own, and writes each expansion out in full before it parses any of it.
#ifndef IGLP_BRIDGE_MC_BUDGET_H
#define IGLP_BRIDGE_MC_BUDGET_H

#include "llvm-plugin/bridge/mc/session.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/MC/MCParser/MCAsmParserExtension.h>
#include <llvm/MC/MCStreamer.h>

#include <map>

class Budget : public llvm::MCAsmParserExtension {
public:
  explicit Budget(Session &session) : session(session) {}

  // Takes over the session's directives that expand.
  void watch();

  // A streamer passes these on.
  void noteBlankLine();
  void noteLineEnd();
  void noteInstruction(llvm::SMLoc place);
  void noteFill(const llvm::MCStreamer &streamer, int64_t count, int64_t size,
                llvm::SMLoc place = {});
  void noteAlignment(const llvm::MCStreamer &streamer, llvm::Align alignment);
  void noteAssignment(const llvm::MCSymbol &symbol, llvm::ArrayRef<const llvm::MCSymbol *> used);

  // False if the file may not be read.
  bool admit(llvm::StringRef path, bool isRegular, uint64_t size);

private:
  Session &session;
  uint64_t repeats = 0, includes = 0, calls = 0, instructions = 0;
  uint64_t fileBytes = 0, fileLines = 0, expandedBytes = 0, fillBytes = 0;
  uint64_t longestLine = 0, mostUses = 0, largestBody = 0; // uses of arguments, in one macro
  bool hasBareUses = false, isFirstReading = false, mustForecast = false;
  unsigned buffersSeen = 0;
  std::map<const char *, llvm::StringRef> buffers; // by their ends
  llvm::StringSet<> paths;
  struct Variable {
    uint64_t terms = 0;                        // in its value, written out
    std::vector<const llvm::MCSymbol *> users; // one for each mention
  };
  llvm::DenseMap<const llvm::MCSymbol *, Variable> variables;
  uint64_t updates = 0;
  llvm::StringRef newMacro;
  llvm::SMLoc lastPlace;

  bool within(uint64_t used, uint64_t limit, const char *what);
  bool allowsBytes(uint64_t more);
  void countBuffers();
  llvm::StringRef bodyBelow(llvm::StringRef &header);
  bool handle(llvm::StringRef spelled, llvm::SMLoc place);
  bool countRepeats();
  void countItems(bool byCharacter);
};

class BudgetedSession : public Session {
public:
  using Session::Session;
  Budget budget{*this};

private:
  void prepareParser() override { budget.watch(); }
};

#endif
