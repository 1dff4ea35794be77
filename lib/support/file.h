// Whole files, and their paths.
#ifndef IGLP_SUPPORT_FILE_H
#define IGLP_SUPPORT_FILE_H

#include "support/diagnostics.h"

// The bytes, with a NUL after them and with no byte order mark; NULL after an error. The path "-"
// is standard input.
const char *file_read(Arena *arena, const char *path, size_t *size, Diagnostics *diagnostics);

// The path as messages give it.
const char *file_name(const char *path);

// What follows the last slash, or else the whole path.
const char *file_base_name(const char *path);

// The path of `name` in the folder that holds `path`.
char *file_beside(Arena *arena, const char *path, const char *name);

#endif
