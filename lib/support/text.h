// Text that grows in an arena.
#ifndef IGLP_SUPPORT_TEXT_H
#define IGLP_SUPPORT_TEXT_H

#include "support/arena.h"

#include <string.h>

// Starts as `(Text){.arena = arena}`.
typedef struct Text {
  Arena *arena;
  char *bytes;
  size_t length, capacity;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_print(Text *text, const char *format, ...) PRINTF_LIKE(2);
static inline const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }

static inline bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

#endif
