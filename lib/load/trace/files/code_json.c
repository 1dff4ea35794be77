#include "load/trace/files/code_json.h"

#include "load/trace/files/json.h"

#include <string.h>

enum { TEXT, NUMBER = 2, SOURCE, OBJECT, ADDRESS, HITS, LATENCY, STALL, IDLE, FIELDS };
enum { OLD_FIELDS = STALL };

static const char *copy_string(Arena *arena, const json_t *value) {
  size_t length = json_string_length(value);
  return length ? arena_string(arena, json_string_value(value), length) : NULL;
}

static bool read_row(Arena *arena, Code *code, const JsonPath *place, const json_t *fields,
                     bool numbered) {
  const JsonFile *file = &code->file;
  if (json_array_size(fields) < (code->is_old ? OLD_FIELDS : FIELDS))
    return json_path_refuse(file, place, code->is_old ? "a row of 8 fields" : "a row of 10 fields",
                            fields);
  const json_t *text = json_array_get(fields, TEXT);
  if (!json_is_string(text))
    return json_path_refuse(file, &(JsonPath){place, NULL, TEXT}, "an instruction", text);
  Row row = {.text = arena_string(arena, json_string_value(text), json_string_length(text)),
             .source = copy_string(arena, json_array_get(fields, SOURCE)),
             .place = (uint32_t)place->index};
  int64_t number = row.place, most = TRACE_MOST_COUNT;
  bool read =
      (!numbered || trace_json_number(file, place, fields, NUMBER, 0, INT32_MAX, &number)) &&
      (!code->has_addresses ||
       trace_json_number(file, place, fields, ADDRESS, 0, INT64_MAX / 2, &row.address)) &&
      trace_json_number(file, place, fields, HITS, 0, most, &row.hits) &&
      trace_json_number(file, place, fields, LATENCY, 0, most, &row.latency) &&
      (code->is_old || (trace_json_number(file, place, fields, OBJECT, 0, INT64_MAX, &row.object) &&
                        trace_json_number(file, place, fields, STALL, 0, most, &row.stall) &&
                        trace_json_number(file, place, fields, IDLE, -most, most, &row.idle)));
  row.number = (uint32_t)number;
  return read && code_add(arena, code, row);
}

static json_int_t field_of(const json_t *table, size_t row, size_t field) {
  return json_integer_value(json_array_get(json_array_get(table, row), field));
}

// What rocprofv2 puts in two of the fields depends on its version and on the kind of its input.
static void tell_old_fields(const json_t *table, bool *numbered, bool *has_addresses) {
  size_t count = json_array_size(table), rising = 0, aligned = 0;
  for (size_t i = 1; i < count; i++) {
    json_int_t address = field_of(table, i, ADDRESS);
    rising += field_of(table, i, NUMBER) > field_of(table, i - 1, NUMBER);
    aligned += address % 4 == 0 && address > field_of(table, i - 1, ADDRESS);
  }
  *numbered = 4 * rising > 3 * count;
  *has_addresses = 4 * aligned > 3 * count;
}

static bool read_table(Arena *arena, Code *code, const json_t *root) {
  JsonPath place = {NULL, "code", 0};
  const json_t *table = json_object_get(root, "code");
  if (!json_is_array(table) && !json_is_null(table))
    return json_path_refuse(&code->file, &place, "an array of rows", table);
  code->is_old =
      !json_object_get(root, "header") && json_array_size(json_array_get(table, 0)) < FIELDS;
  bool numbered = code->has_addresses = true;
  if (code->is_old)
    tell_old_fields(table, &numbered, &code->has_addresses);
  for (size_t i = 0; i < json_array_size(table); i++)
    if (!read_row(arena, code, &(JsonPath){&place, NULL, i}, json_array_get(table, i), numbered))
      return false;
  return true;
}

bool code_read_json(Arena *arena, JsonFile file, Code *code) {
  *code = (Code){.file = file, .labels.arena = arena};
  json_t *root = json_file_parse(&file);
  bool read = root && read_table(arena, code, root);
  json_decref(root);
  return read && code_finish(code);
}
