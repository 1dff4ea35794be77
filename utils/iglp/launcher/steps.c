#include "steps.h"

#include "support/file.h"

// Reads words in double quotes, with spaces between them, up to the end of a line. Returns where it
// stopped, or NULL if it met anything else.
static const char *read_words(Arena *arena, const char *at, StringList *words) {
  while (*(at += strspn(at, " \r")) && *at != '\n') {
    if (*at++ != '"')
      return NULL;
    Text word = {.arena = arena};
    for (; *at != '"'; at++) {
      at += *at == '\\';
      if (!*at)
        return NULL;
      text_append(&word, at, 1);
    }
    at++;
    APPEND(arena, words, text_string(&word));
  }
  return at;
}

StepList steps_parse(Arena *arena, const char *text) {
  StepList steps = {0};
  bool in_row = false;
  while (*text) {
    StringList step = {0};
    const char *end = starts_with(text, " \"") ? read_words(arena, text, &step) : NULL;
    if (end) {
      steps.count = in_row ? steps.count : 0;
      APPEND(arena, &steps, step);
    }
    in_row = end || (in_row && starts_with(text, " (in-process)"));
    text = end ? end : text + strcspn(text, "\n");
    text += *text == '\n';
  }
  return steps;
}

StringList steps_parse_words(Arena *arena, const char *text) {
  StringList words = {0};
  const char *end = read_words(arena, text, &words);
  return end && !end[strspn(end, "\n")] ? words : (StringList){0};
}

uint32_t step_find(StringList step, const char *word) {
  for (uint32_t i = 1; i < step.count; i++)
    if (strcmp(step.items[i], word) == 0)
      return i;
  return NONE;
}

static uint32_t find_value(StringList step, const char *option) {
  uint32_t found = NONE;
  for (uint32_t i = 1; i + 1 < step.count; i++)
    if (strcmp(step.items[i], option) == 0)
      found = ++i;
  return found;
}

const char *step_value(StringList step, const char *option) {
  uint32_t at = find_value(step, option);
  return at == NONE ? NULL : step.items[at];
}

const char *step_suffix(StringList step, const char *prefix) {
  for (uint32_t i = step.count; i-- > 1;)
    if (starts_with(step.items[i], prefix))
      return step.items[i] + strlen(prefix);
  return NULL;
}

const char *step_output(StringList step) {
  const char *path = step_value(step, "-o");
  return path ? path : step_suffix(step, "-output=");
}

StringList step_redirect(Arena *arena, StringList step, const char *path) {
  StringList copy = {COPY(arena, const char *, step.items, step.count), step.count, step.count};
  copy.items[find_value(step, "-o")] = path;
  return copy;
}

bool step_runs(StringList step, const char *name) {
  const char *program = file_base_name(step.items[0]);
  if (!starts_with(program, name))
    return false;
  const char *version = program + strlen(name);
  return !*version || (*version == '-' && !version[strspn(version, "-.0123456789")]);
}
