#include "machine/targets/json_path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct Offsets {
  size_t key, value;
} Offsets;

// Lets Jansson read the key or value at `*at`, and moves on to the next.
static json_t *read_next(const JsonFile *file, size_t *at) {
  json_error_t error;
  json_t *value = json_loadb(file->text + *at, file->length - *at,
                             JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
  *at = value ? *at + (size_t)error.position : file->length;
  *at += strspn(file->text + *at, " \t\r\n:,");
  return value;
}

static Offsets find(const JsonFile *file, const JsonPath *where) {
  size_t at = where ? find(file, where->parent).value + 1 : 0;
  at = MINIMUM(at, file->length);
  at += strspn(file->text + at, " \t\r\n");
  for (size_t index = 0; where && at < file->length; index++) {
    size_t start = at;
    json_t *key = where->key ? read_next(file, &at) : NULL;
    bool found = json_is_string(key) ? strcmp(json_string_value(key), where->key) == 0
                                     : index == where->index;
    json_decref(key);
    if (found)
      return (Offsets){start, at};
    json_decref(read_next(file, &at));
  }
  return (Offsets){at, at};
}

static const char *path_of(Arena *arena, const JsonPath *where) {
  if (!where)
    return "";
  const char *above = path_of(arena, where->parent);
  return where->key ? arena_format(arena, "%s%s%s", above, *above ? "." : "", where->key)
                    : arena_format(arena, "%s[%zu]", above, where->index);
}

static Location locate(const JsonFile *file, size_t offset) {
  Location location = {file->path, 1, 1};
  for (size_t i = 0; i < offset; i++) {
    location.line += file->text[i] == '\n';
    location.column = file->text[i] == '\n' ? 1 : location.column + 1;
  }
  return location;
}

Location json_path_locate(const JsonFile *file, const JsonPath *where) {
  return locate(file, find(file, where).value);
}

static bool refuse_at(const JsonFile *file, size_t offset, const JsonPath *where,
                      const char *expected, const json_t *found) {
  Location location = locate(file, offset);
  char *written = json_dumps(found, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
  diagnose(file->diagnostics, SEVERITY_ERROR, location, "%s%sexpected %s, found %.60s",
           path_of(file->diagnostics->arena, where), where ? ": " : "", expected,
           written ? written : "nothing");
  free(written);
  return false;
}

bool json_path_refuse(const JsonFile *file, const JsonPath *where, const char *expected,
                      const json_t *found) {
  return refuse_at(file, find(file, found || !where ? where : where->parent).value, where, expected,
                   found);
}

bool json_path_refuse_key(const JsonFile *file, const JsonPath *where, const char *expected) {
  json_t *key = json_string(where->key);
  refuse_at(file, find(file, where).key, where->parent, expected, key);
  json_decref(key);
  return false;
}

bool json_path_number(const JsonFile *file, const JsonPath *where, const json_t *value,
                      int64_t least, int64_t most, int64_t *number) {
  *number = json_integer_value(value);
  if (json_is_integer(value) && *number >= least && *number <= most)
    return true;
  return json_path_refuse(file, where,
                          arena_format(file->diagnostics->arena,
                                       "a whole number from %" PRId64 " to %" PRId64, least, most),
                          value);
}

json_t *json_file_parse(const JsonFile *file) {
  json_error_t error;
  json_t *root =
      json_loadb(file->text, file->length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
  if (json_is_object(root))
    return root;
  if (root) {
    json_path_refuse(file, NULL, "an object", root);
    json_decref(root);
    return NULL;
  }
  Location location = {file->path, (uint32_t)MAXIMUM(error.line, 1),
                       (uint32_t)MAXIMUM(error.column, 1)};
  diagnose(file->diagnostics, SEVERITY_ERROR, location, "%s%s",
           (size_t)error.position >= file->length ? "the file is cut short: " : "", error.text);
  return NULL;
}
