#include "support/diagnostics.h"

#include "support/text.h"

bool diagnose(Diagnostics *diagnostics, Severity severity, Location location, const char *format,
              ...) {
  Arena *arena = diagnostics->arena;
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_format_list(arena, format, arguments);
  va_end(arguments);
  if (location.file)
    location.file = arena_format(arena, "%s", location.file);
  APPEND(arena, &diagnostics->list, (Diagnostic){severity, location, message, ERROR_OTHER});
  diagnostics->error_count += severity == SEVERITY_ERROR;
  return false;
}

const char *location_brief(Arena *arena, Location location) {
  const char *slash = strrchr(location.file, '/');
  return arena_format(arena, "%s:%u", slash ? slash + 1 : location.file, location.line);
}

const char *severity_name(Severity severity) {
  static const char *const names[] = {"note", "warning", "error"};
  return names[severity];
}

const char *diagnostic_format(Arena *arena, const Diagnostic *diagnostic) {
  Location location = diagnostic->location;
  Text text = {.arena = arena};
  text_print(&text, "%s:", location.file ? location.file : "iglp");
  if (location.line)
    text_print(&text, "%u:", location.line);
  if (location.line && location.column)
    text_print(&text, "%u:", location.column);
  text_print(&text, " %s: %s", severity_name(diagnostic->severity), diagnostic->message);
  return text_string(&text);
}
