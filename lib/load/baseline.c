// Lines move with every edit, and registers with every compile. So a finding is known by its
// function, rule and severity, and by its instructions: in full if that matches, else by mnemonic.
#include "load/baseline.h"

#include "llvm-plugin/bridge/support.h"
#include "machine/targets/json_path.h"

#include <string.h>

typedef struct Identity {
  const char *function, *rule, *severity, *instruction, *producer;
} Identity;

typedef enum Detail { IN_FULL, BY_MNEMONIC, DETAIL_COUNT } Detail;

static const char *key_of(Arena *arena, Identity identity, Detail detail) {
  const char *end = detail == IN_FULL ? "" : " ";
  return arena_format(arena, "%u\n%s\n%s\n%s\n%.*s\n%.*s", detail, identity.function, identity.rule,
                      identity.severity, (int)strcspn(identity.instruction, end),
                      identity.instruction, (int)strcspn(identity.producer, end),
                      identity.producer);
}

static uint32_t count_of(const Baseline *baseline, const char *key) {
  uint32_t count = names_find(&baseline->left, key);
  return count == NONE ? 0 : count;
}

static const char *text_in(const json_t *finding, const char *key) {
  const char *text = json_string_value(json_object_get(json_object_get(finding, key), "text"));
  return text ? text : "";
}

// NULL after an error.
static const json_t *member(const JsonFile *file, const JsonPath *place, const json_t *object,
                            const char *key, json_type type) {
  const json_t *value = json_object_get(object, key);
  if (value && json_typeof(value) == type)
    return value;
  if (value)
    json_path_refuse(file, &(JsonPath){place, key, 0}, type == JSON_ARRAY ? "an array" : "a string",
                     value);
  else
    diagnose(file->diagnostics, SEVERITY_ERROR, (Location){.file = file->path},
             "expected a report of `iglp check --format json`, found no \"%s\"", key);
  return NULL;
}

static bool read_function(const JsonFile *file, const JsonPath *place, const json_t *function,
                          Baseline *baseline) {
  const json_t *name = member(file, place, function, "name", JSON_STRING);
  const json_t *findings = name ? member(file, place, function, "findings", JSON_ARRAY) : NULL;
  for (size_t i = 0; i < json_array_size(findings); i++) {
    const json_t *finding = json_array_get(findings, i);
    JsonPath list = {place, "findings", 0}, own = {&list, NULL, i};
    const char *rule_key = json_is_string(json_object_get(finding, "rule")) ? "rule" : "kind";
    const json_t *rule = member(file, &own, finding, rule_key, JSON_STRING);
    const json_t *severity = rule ? member(file, &own, finding, "severity", JSON_STRING) : NULL;
    if (!severity)
      return false;
    Identity identity = {json_string_value(name), json_string_value(rule),
                         json_string_value(severity), text_in(finding, "instruction"),
                         text_in(finding, "producer")};
    for (Detail detail = 0; detail < DETAIL_COUNT; detail++) {
      const char *key = key_of(baseline->left.arena, identity, detail);
      names_set(&baseline->left, key, count_of(baseline, key) + 1);
    }
  }
  return findings;
}

Baseline *baseline_read(Arena *arena, const char *path, const char *text, size_t length,
                        Diagnostics *diagnostics) {
  JsonFile file = {.path = path, .text = text, .length = length, .diagnostics = diagnostics};
  json_t *root = json_file_parse(&file);
  Baseline *baseline = NEW(arena, Baseline, 1);
  baseline->left.arena = arena;
  const json_t *functions = root ? member(&file, NULL, root, "functions", JSON_ARRAY) : NULL;
  bool read = functions;
  JsonPath list = {NULL, "functions", 0};
  for (size_t i = 0; read && i < json_array_size(functions); i++)
    read =
        read_function(&file, &(JsonPath){&list, NULL, i}, json_array_get(functions, i), baseline);
  json_decref(root);
  return read ? baseline : NULL;
}

static const char *text_of(Arena *arena, const Instruction *instruction) {
  return instruction ? bridge_valid_utf8(arena, instruction->text) : "";
}

// An entry that matches in full is used up by mnemonic too.
static bool take(Arena *arena, Baseline *baseline, Identity identity, Detail from) {
  for (Detail detail = from; detail < DETAIL_COUNT; detail++) {
    const char *key = key_of(arena, identity, detail);
    if (!count_of(baseline, key))
      return false;
    names_set(&baseline->left, key, count_of(baseline, key) - 1);
  }
  return true;
}

bool *baseline_match(Arena *arena, Baseline *baseline, const char *function, FindingList findings) {
  bool *known = NEW(arena, bool, findings.count);
  function = bridge_valid_utf8(arena, function);
  for (Detail detail = 0; detail < DETAIL_COUNT; detail++)
    for (uint32_t i = 0; i < findings.count; i++) {
      const Finding *finding = &findings.items[i];
      Identity identity = {function, finding_rule(finding), severity_name(finding->severity),
                           text_of(arena, finding->instruction), text_of(arena, finding->producer)};
      known[i] = known[i] || take(arena, baseline, identity, detail);
    }
  return known;
}
