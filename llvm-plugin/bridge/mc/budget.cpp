#include "llvm-plugin/bridge/mc/budget.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCSection.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace llvm;

namespace {

// A directive is looked at here first. It is then put back under the start of its name, which
// leads to LLVM's own handler and still has a place in the text.
struct Directive {
  StringRef name, alias;
};
constexpr Directive directives[] = {
    {".rept", ".re"},  {".rep", ".re"},      {".irp", ".ir"},      {".irpc", ".i"},
    {".macro", ".ma"}, {".include", ".inc"}, {".incbin", ".incb"}, {".altmacro", ".alt"}};

// LLVM runs these as a loop that nothing can stop.
constexpr StringRef unbounded[] = {".ds",    ".ds.b",  ".ds.d",  ".ds.l", ".ds.p",
                                   ".ds.s",  ".ds.w",  ".ds.x",  ".dcb",  ".dcb.b",
                                   ".dcb.d", ".dcb.l", ".dcb.s", ".dcb.w"};

// LLVM's own directives may be in either case, and an added one only as it is spelled.
void forEachSpelling(std::string &name, size_t from, function_ref<void(StringRef)> take) {
  take(name);
  for (size_t i = from; i < name.size(); i++) {
    if (!isLower(name[i]))
      continue;
    name[i] = toUpper(name[i]);
    forEachSpelling(name, i + 1, take);
    name[i] = toLower(name[i]);
  }
}

class GuardedFiles : public vfs::ProxyFileSystem {
public:
  explicit GuardedFiles(Budget &budget)
      : ProxyFileSystem(vfs::getRealFileSystem()), budget(budget) {}

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    ErrorOr<vfs::Status> found = status(path);
    if (found && !budget.admit(path.str(), found->isRegularFile(), found->getSize()))
      return std::make_error_code(std::errc::file_too_large);
    return ProxyFileSystem::openFileForRead(path);
  }

private:
  Budget &budget;
};

// A string may carry a line past its line feed.
uint64_t longestLineOf(StringRef text) {
  uint64_t longest = 0, length = 0;
  bool inString = false, inComment = false;
  for (size_t i = 0; i < text.size(); i++) {
    char c = text[i];
    longest = std::max(longest, ++length);
    if (c == '\n' && !inString) {
      length = 0;
      inComment = false;
    }
    inComment |= !inString && (c == ';' || text.substr(i).starts_with("//"));
    inString ^= c == '"' && !inComment && (i == 0 || text[i - 1] != '\\');
  }
  return longest;
}

} // namespace

void Budget::watch() {
  MCAsmParser &parser = *session.parser;
  auto takeOver = [&](StringRef name) {
    std::string spelling = name.str();
    forEachSpelling(spelling, 0, [&](StringRef spelled) {
      parser.addDirectiveHandler(spelled, {this, HandleDirective<Budget, &Budget::handle>});
    });
  };
  for (const Directive &directive : directives) {
    parser.addAliasForDirective(directive.alias, directive.name);
    takeOver(directive.name);
  }
  for (StringRef name : unbounded)
    takeOver(name);
  session.files.setVirtualFileSystem(makeIntrusiveRefCnt<GuardedFiles>(*this));
  fileBytes = session.source.length;
  isFirstReading = true;
  countBuffers();
}

bool Budget::within(uint64_t used, uint64_t limit, const char *what) {
  if (used > limit)
    session.refuse(lastPlace, "expected at most " + Twine(limit) + " " + what);
  return !session.isStopped();
}

bool Budget::allowsBytes(uint64_t more) {
  const McLimits &limits = session.source.limits;
  return within(SaturatingAdd(expandedBytes, more),
                limits.expanded_bytes + limits.growth * fileBytes,
                "bytes of expanded text in all, found more");
}

// Each expansion and each included file is one more buffer, which LLVM keeps to the end.
void Budget::countBuffers() {
  while (buffersSeen < session.files.getNumBuffers()) {
    const MemoryBuffer &buffer = *session.files.getMemoryBuffer(++buffersSeen);
    StringRef text = buffer.getBuffer();
    buffers[text.end()] = text;
    longestLine = std::max(longestLine, longestLineOf(text));
    mustForecast = true;
    if (buffer.getBufferIdentifier() == "<instantiation>")
      expandedBytes += text.size();
    else if (std::exchange(isFirstReading, false))
      fileLines += text.count('\n');
  }
}

// Gives a macro that has just been defined a blank first line, by which its calls are noticed.
void Budget::noteLineEnd() {
  auto *macro =
      const_cast<MCAsmMacro *>(newMacro.empty() ? nullptr : session.context.lookupMacro(newMacro));
  if (!macro)
    return;
  newMacro = {};
  size_t size = macro->Body.size();
  char *body = static_cast<char *>(session.context.allocate(size + 1));
  body[0] = '\n';
  copy(macro->Body, body + 1);
  macro->Body = {body, size + 1};
  mostUses = std::max<uint64_t>(mostUses, macro->Body.count('\\'));
  largestBody = std::max<uint64_t>(largestBody, size);
  mustForecast = true;
}

void Budget::noteBlankLine() {
  noteLineEnd();
  if (session.isStopped())
    return session.stop();
  if (buffersSeen == session.files.getNumBuffers() && !mustForecast)
    return;
  lastPlace = session.parser->getTok().getLoc();
  calls += lastPlace.getPointer() ==
           session.files.getMemoryBuffer(session.files.getNumBuffers())->getBufferStart();
  countBuffers();
  mustForecast = false;
  const McLimits &limits = session.source.limits;
  // The next call cannot be seen before it is written out, so the largest possible one is judged.
  if (within(calls, limits.calls + limits.growth * fileLines, "macro calls in all, found more") &&
      allowsBytes(0))
    within(SaturatingMultiply(longestLine, hasBareUses ? largestBody : mostUses), limits.file_bytes,
           "bytes from one macro call, found a line so long that it may give more");
}

void Budget::noteInstruction(SMLoc place) {
  if (session.inMainFile(place))
    return;
  const McLimits &limits = session.source.limits;
  lastPlace = place;
  countBuffers();
  within(++instructions, limits.instructions + limits.growth * fileLines + repeats,
         "instructions from expansion, found more");
}

void Budget::noteFill(const MCStreamer &streamer, int64_t count, int64_t size, SMLoc place) {
  if (count <= 0 || size <= 0 ||
      (!place.isValid() && streamer.getCurrentSectionOnly()->isBssSection()))
    return;
  lastPlace = place.isValid() ? place : streamer.getStartTokLoc();
  fillBytes = SaturatingMultiplyAdd<uint64_t>(count, size, fillBytes);
  within(fillBytes, session.source.limits.fill_bytes,
         "bytes of fill and alignment in all, found more");
}

// A section's alignment pads the file, even if the section holds no bytes.
void Budget::noteAlignment(const MCStreamer &streamer, Align alignment) {
  noteFill(streamer, static_cast<int64_t>(alignment.value()), 1, streamer.getStartTokLoc());
}

// LLVM works out a value that was not known at its assignment anew for each mention.
void Budget::noteAssignment(const MCSymbol &symbol, ArrayRef<const MCSymbol *> used) {
  const McLimits &limits = session.source.limits;
  uint64_t added = 0;
  for (const MCSymbol *other : used)
    added += 1 + variables[other].terms;
  for (const MCSymbol *other : used)
    variables[other].users.push_back(&symbol);
  if (!added)
    return;
  lastPlace = session.parser->getTok().getLoc();
  variables[&symbol].terms = 0;
  for (std::vector<const MCSymbol *> pending = {&symbol}; !pending.empty();) {
    Variable &variable = variables[pending.back()];
    pending.pop_back();
    append_range(pending, variable.users);
    variable.terms += added;
    updates += variable.users.size();
    if (!within(variable.terms, limits.symbol_terms,
                "terms in a symbol's value, found more; does it name itself?") ||
        !within(updates, limits.repeats + limits.growth * fileLines,
                "uses of symbols above their assignments, found more"))
      return;
  }
}

bool Budget::admit(StringRef path, bool isRegular, uint64_t size) {
  if (!isRegular) {
    session.refuse(lastPlace, "expected a regular file, found '" + path + "'");
    return false;
  }
  isFirstReading = paths.insert(path).second;
  (isFirstReading ? fileBytes : expandedBytes) += size;
  return within(fileBytes, session.source.limits.file_bytes,
                "bytes with the included files, found more") &&
         allowsBytes(0);
}

// The text from the next line to its .endr, found as LLVM finds it. `header` gets the rest of this
// line.
StringRef Budget::bodyBelow(StringRef &header) {
  const char *start = session.parser->getTok().getLoc().getPointer();
  AsmLexer lexer(*session.target.syntax);
  lexer.setBuffer(buffers.lower_bound(start)->second, start);
  auto nextStatement = [&] {
    while (!lexer.is(AsmToken::EndOfStatement) && !lexer.is(AsmToken::Eof))
      lexer.Lex();
    while (lexer.Lex().is(AsmToken::Comment))
      continue;
    return lexer.getTok().getLoc().getPointer();
  };
  lexer.Lex();
  const char *first = nextStatement(), *end = first;
  header = StringRef(start, first - start);
  for (unsigned depth = 1; !lexer.is(AsmToken::Eof); end = nextStatement()) {
    StringRef word = lexer.getTok().getString().trim('"');
    depth += word == ".rep" || word == ".rept" || word == ".irp" || word == ".irpc";
    if (lexer.is(AsmToken::Identifier) && word == ".endr" && --depth == 0)
      break;
  }
  return StringRef(first, end - first);
}

bool Budget::countRepeats() {
  StringRef header, spelling = session.parser->getTok().getString();
  StringRef body = bodyBelow(header);
  int64_t count = 0;
  if (session.parser->parseAbsoluteExpression(count))
    return false;
  uint64_t times = std::max<int64_t>(count, 0), limit = session.source.limits.repeats;
  repeats += times;
  if (repeats > limit)
    session.refuse(lastPlace, "expected at most " + Twine(limit) + " repetitions in all, found " +
                                  Twine(repeats));
  if (allowsBytes(SaturatingMultiply<uint64_t>(times, body.size())))
    session.parser->getLexer().UnLex(AsmToken(AsmToken::Integer, spelling, count));
  return true;
}

void Budget::countItems(bool byCharacter) {
  StringRef header;
  StringRef body = bodyBelow(header);
  uint64_t items =
      byCharacter ? header.size() : count_if(header, [](char c) { return c == ',' || isSpace(c); });
  uint64_t uses = hasBareUses ? body.size() : body.count('\\');
  repeats += byCharacter ? items : header.count(',');
  if (within(repeats, session.source.limits.repeats, "repetitions in all, found more"))
    allowsBytes(items * body.size() + uses * header.size());
}

bool Budget::handle(StringRef spelled, SMLoc place) {
  std::string name = spelled.lower();
  const Directive *directive =
      find_if(directives, [&](const Directive &known) { return known.name == name; });
  if (directive == std::end(directives))
    return session.parser->Error(place, "expected .fill or .space, found " + spelled);
  lastPlace = place;
  countBuffers();
  if (session.isStopped()) {
    // The parser has come back from an included file.
  } else if (directive->alias == ".re") {
    if (!countRepeats())
      return true;
  } else if (name == ".irp" || name == ".irpc") {
    countItems(name == ".irpc");
  } else if (name == ".macro") {
    newMacro = session.parser->getTok().getString().trim('"');
  } else if (name == ".altmacro") {
    hasBareUses = mustForecast = true;
  } else {
    within(++includes, session.source.limits.includes,
           "includes in all, found more; does a file include itself?");
  }
  if (session.isStopped())
    session.stop();
  else
    session.parser->getLexer().UnLex(
        AsmToken(AsmToken::Identifier, spelled.take_front(directive->alias.size())));
  return false;
}
