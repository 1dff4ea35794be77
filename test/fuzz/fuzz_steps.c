// The listing of clang's -###, and its response files.
#include "fuzz.h"

#include "utils/iglp/launcher/steps.h"

static const char *print_as_clang(Arena *arena, StringList words) {
  Text line = {.arena = arena};
  for (uint32_t i = 0; i < words.count; i++) {
    text_print(&line, " \"");
    for (const char *c = words.items[i]; *c; c++)
      text_print(&line, strchr("\"\\$", *c) ? "\\%c" : "%c", *c);
    text_print(&line, "\"");
  }
  return text_string(&line);
}

static void require_same_when_printed(Arena *arena, StringList words) {
  StringList again = steps_parse_words(arena, print_as_clang(arena, words));
  REQUIRE(again.count == words.count);
  for (uint32_t i = 0; i < words.count; i++)
    REQUIRE(strcmp(again.items[i], words.items[i]) == 0);
}

void fuzz_one(Arena *arena, const char *bytes, size_t size) {
  (void)size;
  require_same_when_printed(arena, steps_parse_words(arena, bytes));
  StepList steps = steps_parse(arena, bytes);
  for (uint32_t i = 0; i < steps.count; i++) {
    StringList step = steps.items[i];
    REQUIRE(step.count);
    require_same_when_printed(arena, step);
    REQUIRE(!step_runs(step, "lld") || strstr(step.items[0], "lld"));
    if (step_value(step, "-o"))
      REQUIRE(strcmp(step_output(step_redirect(arena, step, "new")), "new") == 0);
  }
}
