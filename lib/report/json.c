#include "report/json.h"

#include "llvm-plugin/bridge/support.h"

json_t *report_json_string(Arena *arena, const char *text) {
  return text ? json_string(bridge_valid_utf8(arena, text)) : json_null();
}

json_t *report_json_strings(Arena *arena, StringList strings) {
  json_t *array = json_array();
  for (uint32_t i = 0; i < strings.count; i++)
    json_array_append_new(array, report_json_string(arena, strings.items[i]));
  return array;
}

json_t *report_json_location(Arena *arena, Location location) {
  if (!location.file)
    return json_null();
  return json_pack("{so sI sI}", "file", report_json_string(arena, location.file), "line",
                   (json_int_t)location.line, "column", (json_int_t)location.column);
}

static int append(const char *bytes, size_t length, void *text) {
  text_append(text, bytes, length);
  return 0;
}

void report_json(Report *report, json_t *body) {
  json_t *root = json_pack("{si}", "version", 1);
  json_object_update_new(root, body);
  json_dump_callback(root, append, &report->text, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
  json_decref(root);
  text_print(&report->text, "\n");
}
