// What all reports share. A report is built in memory; the tool prints it.
#ifndef IGLP_REPORT_REPORT_H
#define IGLP_REPORT_REPORT_H

#include "support/text.h"

enum { REPORT_COLUMNS = 100 };

typedef enum Format { FORMAT_TEXT, FORMAT_JSON, FORMAT_DOT, FORMAT_HTML, FORMAT_COUNT } Format;

typedef struct Report {
  Text text;
  Format format;
  bool colour;
} Report;

typedef enum Style { STYLE_HEADING, STYLE_GOOD, STYLE_DOUBTFUL, STYLE_BAD, STYLE_FAINT } Style;

// `text` in that style if the report has colour; otherwise `text` itself.
const char *report_styled(const Report *report, Style style, const char *text);

// Adds one line, which starts at column `indent`. Past REPORT_COLUMNS it goes on, after a space if
// there is one, on further lines that start at column `hanging`.
void report_wrapped(Report *report, uint32_t indent, uint32_t hanging, const char *format, ...)
    PRINTF_LIKE(4);

// Users' text, safe for a terminal: valid UTF-8, with each control character as \XX.
const char *report_printable(Arena *arena, const char *text);

// "s" unless the count is 1.
static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

#endif
