#include "support/text.h"

#include <stdio.h>

// Makes room for `length` more bytes and the terminator.
static char *reserve(Text *text, size_t length) {
  if (text->length + length >= text->capacity) {
    text->capacity = 2 * (text->length + length) + 16;
    char *moved = NEW(text->arena, char, text->capacity);
    text->bytes = text->length ? memcpy(moved, text->bytes, text->length) : moved;
  }
  return text->bytes + text->length;
}

void text_append(Text *text, const char *bytes, size_t length) {
  char *end = reserve(text, length);
  if (length)
    memcpy(end, bytes, length);
  end[length] = '\0';
  text->length += length;
}

void text_print(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int needed = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  size_t length = (size_t)MAXIMUM(needed, 0);
  char *end = reserve(text, length);
  va_start(arguments, format);
  vsnprintf(end, length + 1, format, arguments);
  va_end(arguments);
  text->length += length;
}
