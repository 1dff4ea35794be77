#include "device.h"

#include "unit.h"

#include <unistd.h>

static const char *const actions[] = {"-emit-obj", "-S", "-emit-llvm-bc", "-emit-llvm", "-E"};
enum { ACTIONS_WITH_CODE = 2 }; // they come first

// Options with a value, which have had their effect once the IR is made.
static const char *const front_options[] = {
    "-dependency-file",    "-MT",          "-serialize-diagnostic-file", "-mlink-builtin-bitcode",
    "-mlink-bitcode-file", "-include-pch", "-header-include-file"};
// Likewise, without one.
static const char *const front_switches[] = {"-ftime-trace",           "-ftime-report",
                                             "-fno-verbose-asm",       "-fembed-bitcode",
                                             "-fembed-offload-object", "-stats-file="};

// The driver gives the action before any of the user's words.
static uint32_t find_action(StringList step) {
  uint32_t first = NONE;
  for (size_t i = 0; i < COUNT_OF(actions); i++)
    first = MINIMUM(first, step_find(step, actions[i]));
  return first;
}

// The driver ends a compile with "-o OUTPUT -x LANGUAGE INPUT".
bool device_compiles(StringList step) {
  const char *triple = step_value(step, "-triple");
  return step_find(step, "-cc1") == 1 && triple && starts_with(triple, "amdgcn") &&
         step_find(step, "-fcuda-is-device") != NONE && step_value(step, "-target-cpu") &&
         step_value(step, "-o") && strcmp(step.items[step.count - 3], "-x") == 0 &&
         find_action(step) != NONE;
}

bool device_makes_code(StringList step) {
  if (!device_compiles(step) || step_suffix(step, "-emit-llvm") ||
      step_find(step, "-fsyntax-only") != NONE)
    return false;
  for (size_t i = 0; i < ACTIONS_WITH_CODE; i++)
    if (strcmp(step.items[find_action(step)], actions[i]) == 0)
      return true;
  return false;
}

// That of LLVM's code generator, from 0 to 3.
static int find_level(StringList step) {
  const char *level = step_suffix(step, "-O");
  if (!level || *level == '0')
    return 0;
  if (*level == 's' || *level == 'z' || *level == '2')
    return 2;
  return !*level || *level == '1' || *level == 'g' ? 1 : 3;
}

bool device_optimises(StringList step) { return find_level(step) > 0; }

bool device_reads_source(StringList step) { return strcmp(step.items[step.count - 2], "hip") == 0; }

// The same compile with another action and output.
static StringList with_action(Arena *arena, StringList step, const char *action,
                              const char *output) {
  StringList copy = step_redirect(arena, step, output);
  copy.items[find_action(step)] = action;
  return copy;
}

static StringList without_front_end(Arena *arena, StringList step) {
  StringList kept = {0};
  for (uint32_t i = 0; i < step.count; i++) {
    uint32_t dropped = 0;
    for (size_t j = 0; j < COUNT_OF(front_options); j++)
      dropped = strcmp(step.items[i], front_options[j]) == 0 ? 2 : dropped;
    for (size_t j = 0; j < COUNT_OF(front_switches); j++)
      dropped = starts_with(step.items[i], front_switches[j]) ? 1 : dropped;
    if (dropped)
      i += dropped - 1;
    else
      APPEND(arena, &kept, step.items[i]);
  }
  return kept;
}

bool device_may_have_matrix_work(Launcher *launcher, StringList step) {
  if (step_value(step, "-include-pch") || step_value(step, "-mlink-bitcode-file") ||
      step_suffix(step, "-fmodule") || strcmp(device_input(step), "-") == 0)
    return true;
  Arena *arena = launcher->arena;
  Text text = {.arena = arena}, ignored = {.arena = arena};
  StringList words = without_front_end(arena, with_action(arena, step, "-E", "-"));
  APPEND(arena, &words, "-P");
  return launcher_run(launcher, words, &text, &ignored) != 0 ||
         text_names_matrix_work(text_string(&text));
}

// The step's back end alone, on IR that is already optimised.
static StringList back_end(Arena *arena, StringList step, const char *ir_path) {
  step.count -= 2; // the language and the source
  StringList words = without_front_end(arena, step);
  APPEND(arena, &words, "ir");
  APPEND(arena, &words, ir_path);
  APPEND(arena, &words, "-disable-llvm-passes");
  return words;
}

static StringList codegen_flags(Arena *arena, StringList step) {
  StringList flags = {0};
  APPEND(arena, &flags, arena_format(arena, "-O%d", find_level(step)));
  const char *contraction = step_suffix(step, "-ffp-contract=");
  if (contraction && strcmp(contraction, "fast") == 0)
    APPEND(arena, &flags, "-fp-contract=fast");
  for (uint32_t i = 1; i + 1 < step.count; i++) {
    if (strcmp(step.items[i], "-target-feature") == 0)
      APPEND(arena, &flags, arena_format(arena, "-mattr=%s", step.items[++i]));
    else if (strcmp(step.items[i], "-mllvm") == 0)
      APPEND(arena, &flags, step.items[++i]);
  }
  return flags;
}

static void set_assembler(Unit *unit, StringList step) {
  static const char *const shared[] = {"-dwarf-version=", "-gdwarf64", "--compress-debug-sections",
                                       "-fdebug-compilation-dir="};
  Arena *arena = unit->launcher->arena;
  unit_set_assembler(unit, step.items[0], step_value(step, "-triple"));
  for (size_t i = 0; i < COUNT_OF(shared); i++)
    if (step_suffix(step, shared[i]))
      APPEND(arena, &unit->assembler,
             arena_format(arena, "%s%s", shared[i], step_suffix(step, shared[i])));
  if (step_value(step, "-split-dwarf-output")) {
    APPEND(arena, &unit->assembler, "-split-dwarf-output");
    APPEND(arena, &unit->assembler, step_value(step, "-split-dwarf-output"));
  }
}

static bool deliver(Launcher *launcher, StringList step, const char *from, Text *output) {
  size_t size;
  const char *bytes = launcher_read(launcher, from, &size), *path = step_output(step);
  if (bytes && strcmp(path, "-") == 0)
    text_append(output, bytes, size);
  return bytes && (strcmp(path, "-") == 0 || launcher_write(launcher, path, bytes, size));
}

DeviceEnd device_run(Launcher *launcher, StringList step, Text *output, Text *errors,
                     StringList *rest) {
  Arena *arena = launcher->arena;
  const char *ir = launcher_file(launcher, ".bc"), *assembly = launcher_file(launcher, ".s");
  size_t output_before = output->length, errors_before = errors->length;
  StringList front = with_action(arena, step, "-emit-llvm-bc", ir);
  APPEND(arena, &front, "-emit-llvm-uselists"); // their order shows in the code
  if (launcher_run(launcher, front, output, errors) != 0)
    return DEVICE_FAILED;

  Unit unit;
  unit_start(&unit, launcher, step_value(step, "-target-cpu"), codegen_flags(arena, step), ir);
  set_assembler(&unit, step);
  Text printed = {.arena = arena};
  int status = launcher_run(launcher, back_end(arena, with_action(arena, step, "-S", assembly), ir),
                            &printed, &printed);
  // Without the front end, the back end's messages lack their places in the source.
  if (status == 0 && (printed.length || step_value(step, "-opt-record-file") ||
                      step_suffix(step, "-ftime-report"))) {
    output->length = output_before;
    errors->length = errors_before;
    lseek(STDIN_FILENO, 0, strcmp(device_input(step), "-") == 0 ? SEEK_SET : SEEK_CUR);
    status = launcher_run(launcher, step_redirect(arena, step, launcher_file(launcher, "")), output,
                          errors);
  }
  if (status != 0) {
    chooser_stop(&unit.chooser);
    return DEVICE_FAILED;
  }
  if (!unit_finish(&unit, assembly))
    return DEVICE_UNMET;
  *rest = back_end(arena, step, ir);
  if (!unit.has_matrix_loop)
    return DEVICE_PLAIN;
  bool wants_text = strcmp(step.items[find_action(step)], "-S") == 0;
  if (unit.object_path)
    status = !deliver(launcher, step, wants_text ? unit.assembly_path : unit.object_path, output);
  else
    status = launcher_run(launcher, *rest, output, &printed);
  return status == 0 ? DEVICE_CHOSEN : DEVICE_FAILED;
}
