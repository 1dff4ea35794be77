// The tokens of one line of .dag text. After the first error, every call does nothing.
#ifndef IGLP_DAG_TEXT_SCANNER_H
#define IGLP_DAG_TEXT_SCANNER_H

#include "dag/text/words.h"

typedef struct LineScanner {
  Arena *arena;
  Diagnostics *diagnostics;
  const char *origin;
  uint32_t line_number;
  const char *line, *at; // the line ends with a NUL
  const char *token;     // the start of the last one looked at, where errors point
  bool failed;
} LineScanner;

void line_fail(LineScanner *scanner, const char *format, ...) PRINTF_LIKE(2);
// Fails with "expected WHAT, found ...".
void line_expected(LineScanner *scanner, const char *what);
Location line_location(const LineScanner *scanner);

// The next token's first character; NUL at a comment, at the end, and after an error.
char line_peek(LineScanner *scanner);
bool line_accept(LineScanner *scanner, const char *punctuation);
void line_require(LineScanner *scanner, const char *punctuation);

// Letters, digits and underscores; "" if there are none.
const char *line_word(LineScanner *scanner);
// Takes the next word only if it is in the table.
const Keyword *line_accept_keyword(LineScanner *scanner, const Keyword *table);
uint32_t line_keyword(LineScanner *scanner, const Keyword *table);
int64_t line_integer(LineScanner *scanner, const char *what, int64_t least, int64_t most);
// 64 bits, in decimal or hexadecimal, with or without a sign.
uint64_t line_bits(LineScanner *scanner);
// A quoted string, or a word.
const char *line_name(LineScanner *scanner, const char *what);

#endif
