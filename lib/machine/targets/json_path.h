// Errors that point at a value of a JSON file. Jansson locates only errors of syntax.
#ifndef IGLP_MACHINE_TARGETS_JSON_PATH_H
#define IGLP_MACHINE_TARGETS_JSON_PATH_H

#include "support/diagnostics.h"

#include <jansson.h>

typedef struct JsonFile {
  const char *path;
  const char *text; // valid JSON, with a NUL after it
  size_t length;
  Diagnostics *diagnostics;
} JsonFile;

// The way from the root, which is NULL, to a value that the file holds.
typedef struct JsonPath {
  const struct JsonPath *parent;
  const char *key; // NULL for an element of an array
  size_t index;
} JsonPath;

Location json_path_locate(const JsonFile *file, const JsonPath *where);

// Reports "a.b: expected EXPECTED, found FOUND" at the value, and returns false.
bool json_path_refuse(const JsonFile *file, const JsonPath *where, const char *expected,
                      const json_t *found);
// Likewise at the key, which is none of `expected`.
bool json_path_refuse_key(const JsonFile *file, const JsonPath *where, const char *expected);

// False after an error.
bool json_path_number(const JsonFile *file, const JsonPath *where, const json_t *value,
                      int64_t least, int64_t most, int64_t *number);

// The file's object, which the caller releases. NULL after an error.
json_t *json_file_parse(const JsonFile *file);

#endif
