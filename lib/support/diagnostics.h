// Located messages. The library collects them; only its callers print.
#ifndef IGLP_SUPPORT_DIAGNOSTICS_H
#define IGLP_SUPPORT_DIAGNOSTICS_H

#include "support/arena.h"

// Lines and columns count from 1. An unknown part is NULL or 0.
typedef struct Location {
  const char *file;
  uint32_t line, column;
} Location;

// Such as "gemm.py:12", without the folder.
const char *location_brief(Arena *arena, Location location);

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// Such as "error".
const char *severity_name(Severity severity);

// For a caller that treats some errors differently. No code reads a message.
typedef enum ErrorCode {
  ERROR_OTHER,
  ERROR_PIPELINE_PAST_LIMIT,
  ERROR_FROM_LLVM, // LLVM's own message, and not the plugin's
} ErrorCode;

typedef struct Diagnostic {
  Severity severity;
  Location location;
  const char *message;
  ErrorCode code;
} Diagnostic;

// Starts as `(Diagnostics){.arena = arena}`.
typedef struct Diagnostics {
  Arena *arena;
  LIST(Diagnostic) list;
  uint32_t error_count;
} Diagnostics;

// Returns false, so that a failing function can end with `return diagnose(...)`.
bool diagnose(Diagnostics *diagnostics, Severity severity, Location location, const char *format,
              ...) PRINTF_LIKE(4);

// The one that was made last. There must be one.
static inline Diagnostic *diagnostics_last(const Diagnostics *diagnostics) {
  return &diagnostics->list.items[diagnostics->list.count - 1];
}

// "file:line:column: error: message", without the unknown parts.
const char *diagnostic_format(Arena *arena, const Diagnostic *diagnostic);

#endif
