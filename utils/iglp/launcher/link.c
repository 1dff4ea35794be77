#include "link.h"

#include "choose/object.h"
#include "load/cpu.h"
#include "support/file.h"
#include "unit.h"
#include "utils/iglp/command.h"
#include "utils/iglp/system.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool link_is_linker(StringList step) { return step_runs(step, "lld") || step_runs(step, "ld.lld"); }

// lld takes each long option with one dash or two.
static const char *after_option(const char *word, const char *option) {
  word += starts_with(word, "--");
  return starts_with(word, option) ? word + strlen(option) : NULL;
}

const char *link_cpu(StringList step) {
  const char *cpu = NULL;
  for (uint32_t i = 1; i < step.count; i++) {
    const char *value = after_option(step.items[i], "-plugin-opt=mcpu=");
    cpu = value ? value : cpu;
  }
  return cpu && starts_with(cpu, "gfx") ? cpu : NULL;
}

static const char *search_path(Arena *arena, const char *name) {
  if (strchr(name, '/'))
    return name;
  for (const char *list = getenv("PATH"); list && *list;) {
    size_t length = strcspn(list, ":");
    const char *path =
        arena_format(arena, "%.*s%s%s", (int)length, list, length ? "/" : "./", name);
    if (access(path, X_OK) == 0)
      return path;
    list += length + (list[length] != '\0');
  }
  return NULL;
}

const char *link_neighbour(Arena *arena, const char *program, const char *name) {
  program = search_path(arena, program);
  const char *real = program ? system_real_path(arena, program) : NULL;
  const char *path = real ? file_beside(arena, real, name) : "";
  return access(path, X_OK) == 0 ? path : search_path(arena, name);
}

static StringList expand_response_files(Launcher *launcher) {
  StringList words = {0};
  for (uint32_t i = 0; i < launcher->command.count; i++) {
    const char *word = launcher->command.items[i];
    size_t size;
    const char *text = i && *word == '@' ? launcher_read(launcher, word + 1, &size) : NULL;
    StringList inner = steps_parse_words(launcher->arena, text ? text : "");
    for (uint32_t j = 0; j < inner.count; j++)
      APPEND(launcher->arena, &words, inner.items[j]);
    if (!inner.count)
      APPEND(launcher->arena, &words, word);
  }
  return words;
}

static bool is_bitcode(const char *bytes) { return starts_with(bytes, "BC\xC0\xDE"); }

// An archive counts if no member is an object.
static bool holds_only_bitcode(Launcher *launcher, const char *path) {
  size_t size;
  const char *bytes = *path == '-' ? NULL : launcher_read(launcher, path, &size);
  if (!bytes || (!starts_with(bytes, "!<arch>\n") && !starts_with(bytes, "!<thin>\n")))
    return bytes && is_bitcode(bytes);
  for (size_t i = 0; i < size; i++)
    if (starts_with(bytes + i, "`\n\177ELF")) // the end of a member's header, and its start
      return false;
  return true;
}

static StringList codegen_flags(Arena *arena, StringList step) {
  StringList flags = {0};
  const char *level = "2", *codegen_level = NULL;
  for (uint32_t i = 1; i < step.count; i++) {
    const char *word = step.items[i], *option = after_option(word, "-plugin-opt=");
    const char *lto_level = option && *option == 'O' ? option + 1 : after_option(word, "-lto-O");
    const char *flag = option && *option == '-' ? option : after_option(word, "-mllvm=");
    if (lto_level)
      level = *lto_level == '3' ? "3" : "2";
    else if (after_option(word, "-lto-CGO"))
      codegen_level = after_option(word, "-lto-CGO");
    else if (flag)
      APPEND(arena, &flags, flag);
    else if (after_option(word, "-mllvm") && i + 1 < step.count)
      APPEND(arena, &flags, step.items[++i]);
  }
  APPEND(arena, &flags, arena_format(arena, "-O%s", codegen_level ? codegen_level : level));
  return flags;
}

typedef struct Link {
  Launcher *launcher;
  StringList step;
  const char *folder; // for the files of the second run
  LIST(Unit) units;   // one for each partition
} Link;

static int keep_own(const Link *link, const char *reason) {
  launcher_say(link->launcher, SEVERITY_WARNING, "the linker's own code is kept, since %s", reason);
  return 0;
}

// lld has named them in two ways.
static const char *partition_assembly(const Link *link, uint32_t number) {
  Arena *arena = link->launcher->arena;
  const char *digits = number ? arena_format(arena, "%u", number) : "";
  const char *path =
      arena_format(arena, "%s/out.lto.%s%ss", link->folder, digits, number ? "." : "");
  if (access(path, F_OK) != 0)
    path = arena_format(arena, "%s/out%s", link->folder, digits);
  return access(path, F_OK) == 0 ? path : NULL;
}

// ThinLTO names its files after the inputs, and some of them would be missed.
static bool has_only_partitions(const Link *link, uint32_t count) {
  DIR *folder = opendir(link->folder);
  uint32_t found = 0;
  for (const struct dirent *entry; folder && (entry = readdir(folder));)
    found +=
        starts_with(entry->d_name, "out.lto.") && strcmp(strrchr(entry->d_name, '.'), ".s") == 0;
  if (folder)
    closedir(folder);
  return count && found <= count && !step_suffix(link->step, "-plugin-opt=thinlto");
}

// The same link, with the units' objects in place of the bitcode.
static const char *link_again(Link *link, const bool *is_replaced) {
  Launcher *launcher = link->launcher;
  const char *path = launcher_file(launcher, "");
  StringList step = step_redirect(launcher->arena, link->step, path), words = {0};
  bool placed = false;
  for (uint32_t i = 0; i < step.count; i++) {
    if (!is_replaced[i])
      APPEND(launcher->arena, &words, step.items[i]);
    for (uint32_t j = 0; is_replaced[i] && !placed && j < link->units.count; j++)
      APPEND(launcher->arena, &words, link->units.items[j].object_path);
    placed |= is_replaced[i];
  }
  Text printed = {.arena = launcher->arena};
  return launcher_run(launcher, words, &printed, &printed) == 0 ? path : NULL;
}

static int choose_partitions(Link *link, const bool *is_replaced) {
  Launcher *launcher = link->launcher;
  Arena *arena = launcher->arena;
  const char *cpu = link_cpu(link->step), *output = step_output(link->step);
  const char *clang = link_neighbour(arena, link->step.items[0], "clang");
  uint32_t count = 0;
  while (partition_assembly(link, count))
    count++;
  if (!clang || !has_only_partitions(link, count))
    return keep_own(link, clang ? "it does not come from one module"
                                : "no clang was found to assemble iglp's");
  bool changed = false;
  for (uint32_t i = 0; i < count; i++) {
    Unit unit;
    unit_start(&unit, launcher, cpu_name(arena, cpu), codegen_flags(arena, link->step),
               arena_format(arena, "%s/out.%u.5.precodegen.bc", link->folder, i));
    unit_set_assembler(&unit, clang, "amdgcn-amd-amdhsa");
    if (!unit_finish(&unit, partition_assembly(link, i))) {
      launcher_guard(launcher, output);
      return wait_status(STATUS_FINDING);
    }
    changed |= unit.object_path != NULL;
    APPEND(arena, &link->units, unit);
  }
  for (uint32_t i = 0; changed && i < count; i++) {
    Unit *unit = &link->units.items[i];
    const char *reason =
        unit->object_path ? NULL : unit_assemble(unit, partition_assembly(link, i));
    if (reason)
      return keep_own(link, reason);
  }
  if (!changed)
    return 0;
  const char *path = link_again(link, is_replaced);
  size_t size;
  const char *bytes = path ? launcher_read(launcher, path, &size) : NULL;
  if (!bytes)
    return keep_own(link, "iglp's does not link");
  if (launcher_write(launcher, output, bytes, size))
    return 0;
  launcher_say(launcher, SEVERITY_ERROR, "cannot write %s", output);
  return wait_status(EXIT_FAILURE);
}

// The link first runs as it was asked for, which gives its messages and, for most code, its result.
int link_launch(Launcher *launcher) {
  Arena *arena = launcher->arena;
  Link link = {launcher, expand_response_files(launcher), launcher_file(launcher, ""), {0}};
  const char *output = step_value(link.step, "-o");
  if (!link_cpu(link.step) || !output)
    launcher_hand_over(launcher);
  int status = launcher_run(launcher, launcher->command, NULL, NULL);
  Input object = {output, INPUT_OBJECT, NULL, 0};
  object.bytes = status ? NULL : launcher_read(launcher, output, &object.size);
  if (!object.bytes || !starts_with(object.bytes, "\177ELF") ||
      !object_may_have_matrix_loop(arena, &object))
    return status;
  bool *is_replaced = NEW(arena, bool, link.step.count), has_bitcode = false;
  for (uint32_t i = 1; i < link.step.count; i++)
    has_bitcode |= is_replaced[i] = holds_only_bitcode(launcher, link.step.items[i]);
  if (!has_bitcode)
    return keep_own(&link, "lld was given no bitcode");
  if (step_find(link.step, "--lto-CGO0") != NONE)
    return keep_own(&link, "the link does not optimise; give it -O1 or more");
  StringList words = step_redirect(arena, link.step, arena_format(arena, "%s/out", link.folder));
  APPEND(arena, &words, "--lto-emit-asm");
  APPEND(arena, &words, "--save-temps");
  Text printed = {.arena = arena};
  if (mkdir(link.folder, 0700) != 0 || launcher_run(launcher, words, &printed, &printed) != 0)
    return keep_own(&link, "lld does not give its assembly");
  return choose_partitions(&link, is_replaced);
}
