#include "stand_in.h"

#include "link.h"
#include "utils/iglp/system.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_wrapper(StringList step) {
  return step_runs(step, "clang-linker-wrapper") && step_find(step, "-lomptarget") == NONE;
}

// The driver of other languages runs ld.lld, and names no flavour.
bool stand_in_suits(StringList step) {
  return is_wrapper(step) ||
         (link_is_linker(step) && step_value(step, "-flavor") && link_cpu(step));
}

static void put_quoted(Text *script, const char *word) {
  text_print(script, " '");
  for (const char *c = word; *c; c++)
    text_print(script, *c == '\'' ? "'\\'%c" : "%c", *c);
  text_print(script, "'");
}

static bool write_script(Launcher *launcher, const char *path, const char *linker) {
  Arena *arena = launcher->arena;
  const char *tool = system_tool_path(arena);
  if (!tool)
    return false;
  Text script = {.arena = arena};
  text_print(&script, "#!/bin/sh\nexec");
  put_quoted(&script, tool);
  text_print(&script, " cc%s%s", launcher->verbose ? " --verbose" : "",
             launcher->quiet ? " --quiet" : "");
  for (Option option = 0; option < OPTION_COUNT; option++) {
    const OptionDescription *description = &option_descriptions[option];
    const char *value = launcher->options.value[option];
    if (value)
      put_quoted(&script,
                 arena_format(arena, "--%s%s%s", description->name, description->value ? "=" : "",
                              description->value ? value : ""));
  }
  put_quoted(&script, linker);
  text_print(&script, " \"$@\"\n");
  return system_write_file(path, script.bytes, script.length) == 0 && chmod(path, 0700) == 0 &&
         access(path, X_OK) == 0;
}

// The wrapper runs the clang beside it, which looks for its linker there first.
static const char *find_linker(Arena *arena, StringList step) {
  return is_wrapper(step) ? link_neighbour(arena, step.items[0], "ld.lld") : step.items[0];
}

int stand_in_run(Launcher *launcher, StepList steps) {
  Arena *arena = launcher->arena;
  const char *folder = launcher_file(launcher, ""), *messages = launcher_file(launcher, "");
  bool ready =
      !strchr(folder, ':') && mkdir(folder, 0700) == 0 && system_write_file(messages, "", 0) == 0;
  for (uint32_t i = 0; ready && i < steps.count; i++)
    if (stand_in_suits(steps.items[i])) {
      const char *linker = find_linker(arena, steps.items[i]);
      const char *name = is_wrapper(steps.items[i]) ? "ld.lld" : "lld";
      ready = linker && write_script(launcher, arena_format(arena, "%s/%s", folder, name), linker);
    }
  if (!ready) {
    launcher_say(
        launcher, SEVERITY_WARNING,
        "the link runs without iglp, which found no lld, or cannot run a script from TMPDIR");
    launcher_hand_over(launcher);
  }
  const char *path = getenv("COMPILER_PATH");
  setenv("COMPILER_PATH", path && *path ? arena_format(arena, "%s:%s", folder, path) : folder,
         true);
  setenv(MESSAGES_VARIABLE, messages, true);
  int status = launcher_run(launcher, launcher->command, NULL, NULL);
  unsetenv(MESSAGES_VARIABLE);
  size_t size, length;
  for (const char *line = launcher_read(launcher, messages, &size); line && *line; line += length) {
    length = strcspn(line, "\n");
    length += line[length] != '\0';
    launcher_say_line(launcher, arena_string(arena, line, length));
  }
  return status;
}
