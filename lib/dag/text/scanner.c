#include "dag/text/scanner.h"

#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static size_t word_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_')
    length++;
  return length;
}

Location line_location(const LineScanner *scanner) {
  return (Location){scanner->origin, scanner->line_number,
                    (uint32_t)(scanner->token - scanner->line) + 1};
}

void line_fail(LineScanner *scanner, const char *format, ...) {
  if (scanner->failed)
    return;
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_format_list(scanner->arena, format, arguments);
  va_end(arguments);
  diagnose(scanner->diagnostics, SEVERITY_ERROR, line_location(scanner), "%s", message);
  scanner->failed = true;
}

void line_expected(LineScanner *scanner, const char *what) {
  const char *found = scanner->token;
  bool in_word = word_length(found) || (*found && strchr("%-.", *found));
  if (!*found || *found == '#')
    line_fail(scanner, "expected %s, found the end of the line", what);
  else if (*found < ' ' || *found > '~')
    line_fail(scanner, "expected %s, found the byte 0x%02X", what, (unsigned char)*found);
  else
    line_fail(scanner, "expected %s, found '%.*s'", what,
              in_word ? (int)MINIMUM(1 + word_length(found + 1), 60) : 1, found);
}

char line_peek(LineScanner *scanner) {
  scanner->token = scanner->at += strspn(scanner->at, " \t\r");
  return (char)(scanner->failed || *scanner->at == '#' ? '\0' : *scanner->at);
}

bool line_accept(LineScanner *scanner, const char *punctuation) {
  bool found = line_peek(scanner) && starts_with(scanner->at, punctuation);
  scanner->at += found ? strlen(punctuation) : 0;
  return found;
}

void line_require(LineScanner *scanner, const char *punctuation) {
  if (!line_accept(scanner, punctuation))
    line_expected(scanner, arena_format(scanner->arena, "'%s'", punctuation));
}

const char *line_word(LineScanner *scanner) {
  size_t length = line_peek(scanner) ? word_length(scanner->at) : 0;
  scanner->at += length;
  return arena_string(scanner->arena, scanner->token, length);
}

const Keyword *line_accept_keyword(LineScanner *scanner, const Keyword *table) {
  size_t length = line_peek(scanner) ? word_length(scanner->at) : 0;
  for (; table->name; table++)
    if (strlen(table->name) == length && starts_with(scanner->at, table->name)) {
      scanner->at += length;
      return table;
    }
  return NULL;
}

uint32_t line_keyword(LineScanner *scanner, const Keyword *table) {
  const Keyword *keyword = line_accept_keyword(scanner, table);
  if (keyword)
    return keyword->value;
  Text choices = {.arena = scanner->arena};
  for (const Keyword *choice = table; choice->name; choice++) {
    const char *last_separator = choice[1].name ? ", " : " or ";
    text_print(&choices, "%s%s", choice == table ? "" : last_separator, choice->name);
  }
  line_expected(scanner, text_string(&choices));
  return table->value;
}

static bool read_bits(LineScanner *scanner, uint64_t *bits) {
  char first = line_peek(scanner);
  const char *digits = scanner->at + (first == '-');
  if (!first || !isdigit((unsigned char)*digits))
    return false;
  char *end;
  errno = 0;
  *bits = strtoull(digits, &end, starts_with(digits, "0x") ? 16 : 10);
  if (errno || word_length(end) || (first == '-' && *bits > 1ULL << 63))
    return false;
  *bits = first == '-' ? -*bits : *bits;
  scanner->at = end;
  return true;
}

uint64_t line_bits(LineScanner *scanner) {
  uint64_t bits = 0;
  if (!read_bits(scanner, &bits))
    line_expected(scanner, "a 64-bit integer");
  return bits;
}

int64_t line_integer(LineScanner *scanner, const char *what, int64_t least, int64_t most) {
  uint64_t bits;
  if (read_bits(scanner, &bits) && (int64_t)bits >= least && (int64_t)bits <= most &&
      ((int64_t)bits >= 0 || *scanner->token == '-'))
    return (int64_t)bits;
  line_expected(scanner,
                arena_format(scanner->arena, "%s from %" PRId64 " to %" PRId64, what, least, most));
  return least;
}

// `scanner->at` is just past a backslash.
static char read_escape(LineScanner *scanner) {
  const char *at = scanner->at;
  if (*at == 'n' || *at == '"' || *at == '\\')
    return (char)(*scanner->at++ == 'n' ? '\n' : *at);
  if (*at == 'x' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
    scanner->at += 3;
    return (char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
  }
  scanner->token = at;
  line_expected(scanner, "n, a quote, a backslash, or x and two digits, after a backslash");
  return '\0';
}

const char *line_name(LineScanner *scanner, const char *what) {
  if (!line_accept(scanner, "\"")) {
    const char *word = line_word(scanner);
    if (!*word)
      line_expected(scanner, what);
    return word;
  }
  Text text = {.arena = scanner->arena};
  while (*scanner->at && *scanner->at != '"') {
    char c = *scanner->at++;
    if (c == '\\')
      c = read_escape(scanner);
    text_append(&text, &c, 1);
  }
  line_require(scanner, "\"");
  return text_string(&text);
}
