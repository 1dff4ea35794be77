#include "report/report.h"

#include "llvm-plugin/bridge/support.h"

const char *report_styled(const Report *report, Style style, const char *text) {
  static const char *const codes[] = {"1", "32", "33", "31", "2"};
  if (!report->colour)
    return text;
  return arena_format(report->text.arena, "\033[%sm%s\033[0m", codes[style], text);
}

// How many bytes of `text` go on a line with room for `columns` characters.
static size_t line_length(const char *text, uint32_t columns) {
  size_t last_space = 0;
  size_t i = 0;
  for (uint32_t used = 0; text[i]; i++) {
    if (text[i] == '\033') { // a style takes no room
      i += strcspn(text + i, "m");
      if (!text[i])
        break;
      continue;
    }
    if (text[i] == ' ')
      last_space = i;
    bool starts_character = (text[i] & 0xC0) != 0x80;
    if (starts_character && used++ == columns)
      return last_space ? last_space : i;
  }
  return i;
}

void report_wrapped(Report *report, uint32_t indent, uint32_t hanging, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *rest = arena_format_list(report->text.arena, format, arguments);
  va_end(arguments);
  do {
    size_t length = line_length(rest, REPORT_COLUMNS - indent);
    text_print(&report->text, "%*s", (int)indent, "");
    text_append(&report->text, rest, length);
    text_print(&report->text, "\n");
    rest += length + strspn(rest + length, " ");
    indent = hanging;
  } while (*rest);
}

const char *report_printable(Arena *arena, const char *text) {
  Text printable = {.arena = arena};
  for (const char *c = bridge_valid_utf8(arena, text); *c; c++) {
    if (*c == '\t')
      text_append(&printable, " ", 1);
    else if ((unsigned char)*c < ' ' || *c == '\177')
      text_print(&printable, "\\%02X", (unsigned)*c);
    else
      text_append(&printable, c, 1);
  }
  return text_string(&printable);
}
