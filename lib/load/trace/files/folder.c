#include "load/trace/files/folder.h"

#include "load/trace/stays.h"
#include "support/file.h"
#include "support/limits.h"
#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

// rocprofv3 puts some files in a folder named after the host, and users add one for each run.
enum { MOST_DEPTH = 2 };

typedef struct Surveyor {
  Arena *arena;
  TraceFiles *files;
  Diagnostics *diagnostics;
} Surveyor;

static bool matches(const char *name, const char *pattern) { return !fnmatch(pattern, name, 0); }

static const char *join(Arena *arena, const char *folder, const char *name) {
  return arena_format(arena, "%s%s%s", folder, matches(folder, "*/") ? "" : "/", name);
}

static bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// Reading a pipe might never end.
static bool is_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// Of two numbered names, the shorter has the lower number.
static int compare_names(const void *first, const void *second) {
  const char *a = *(const char *const *)first, *b = *(const char *const *)second;
  return strlen(a) != strlen(b) ? (strlen(a) < strlen(b) ? -1 : 1) : strcmp(a, b);
}

// Returns 0 or an errno value; EFBIG past the limit.
static int list_names(Arena *arena, const char *path, StringList *names) {
  DIR *folder = opendir(path);
  if (!folder)
    return errno;
  for (struct dirent *entry; names->count <= LIMIT_TRACE_FILES && (entry = readdir(folder));)
    if (*entry->d_name != '.')
      APPEND(arena, names, arena_string(arena, entry->d_name, strlen(entry->d_name)));
  closedir(folder);
  if (names->count)
    qsort((void *)names->items, names->count, sizeof *names->items, compare_names);
  return names->count > LIMIT_TRACE_FILES ? EFBIG : 0;
}

static void note_processor_file(Surveyor *surveyor, const char *path) {
  if (matches(file_base_name(path), "*gfx*_code_object_id_*"))
    APPEND(surveyor->arena, &surveyor->files->objects, path);
  else if (matches(file_base_name(path), "*agent_info.csv") && is_file(path))
    APPEND(surveyor->arena, &surveyor->files->agents, path);
}

static bool note_dispatch_file(Surveyor *surveyor, const char *path, Dispatch *dispatch) {
  const char *name = file_base_name(path);
  if (strcmp(name, "code.json") == 0)
    dispatch->code = path;
  else if (strcmp(name, "filenames.json") == 0)
    dispatch->filenames = path;
  else if (strcmp(name, "occupancy.json") == 0)
    dispatch->occupancy = path;
  if (!matches(name, "se[0-9]*_sm[0-9]*_sl*_wv*.json"))
    return true;
  unsigned long engine = strtoul(name + strlen("se"), NULL, 10);
  unsigned long simd = strtoul(strstr(name, "_sm") + strlen("_sm"), NULL, 10);
  if (engine >= TRACE_MOST_ENGINES || simd >= TRACE_SIMDS)
    return diagnose(surveyor->diagnostics, SEVERITY_ERROR, (Location){.file = path},
                    "expected a shader engine below %d and a SIMD below %d in the file's name",
                    TRACE_MOST_ENGINES, TRACE_SIMDS);
  APPEND(surveyor->arena, &dispatch->waves, (WaveFile){path, (uint32_t)engine, (uint32_t)simd});
  return true;
}

// The sums of "stats_NAME.csv" are in "NAME/code.json" too.
static bool has_folder(Arena *arena, const char *folder, const char *name) {
  int length = (int)(strlen(name) - strlen("stats_.csv"));
  return is_file(
      join(arena, folder, arena_format(arena, "%.*s/code.json", length, name + strlen("stats_"))));
}

static bool survey(Surveyor *surveyor, const char *folder, uint32_t depth) {
  Arena *arena = surveyor->arena;
  StringList names = {0}, tables = {0};
  int error = list_names(arena, folder, &names);
  if (error == EFBIG)
    return diagnose(surveyor->diagnostics, SEVERITY_ERROR, (Location){.file = folder},
                    "expected at most %d files in a folder, found more", LIMIT_TRACE_FILES);
  if (error)
    return depth || diagnose(surveyor->diagnostics, SEVERITY_ERROR, (Location){.file = folder},
                             "cannot read: %s", strerror(error));
  Dispatch dispatch = {.name = folder};
  for (uint32_t i = 0; i < names.count; i++) {
    const char *path = join(arena, folder, names.items[i]);
    note_processor_file(surveyor, path);
    if (is_file(path) ? !note_dispatch_file(surveyor, path, &dispatch)
                      : is_folder(path) && depth < MOST_DEPTH && !survey(surveyor, path, depth + 1))
      return false;
    if (matches(names.items[i], "stats_*.csv") && is_file(path) &&
        !has_folder(arena, folder, names.items[i]))
      APPEND(arena, &tables, path);
  }
  if (!dispatch.code && dispatch.waves.count)
    return diagnose(surveyor->diagnostics, SEVERITY_ERROR, (Location){.file = folder},
                    "expected code.json beside the wave files, found none");
  if (dispatch.code)
    APPEND(arena, &surveyor->files->dispatches, dispatch);
  for (uint32_t i = 0; !dispatch.code && i < tables.count; i++)
    APPEND(arena, &surveyor->files->dispatches,
           (Dispatch){.name = tables.items[i], .code = tables.items[i], .is_csv = true});
  return true;
}

// Only where the profiler's own names show that the folder above is its output.
static void look_above(Surveyor *surveyor, const char *path) {
  Arena *arena = surveyor->arena;
  char real[PATH_MAX];
  if (!realpath(path, real) || !matches(file_base_name(real), "*ui_output_agent_*"))
    return;
  const char *above = arena_string(arena, real, (size_t)(file_base_name(real) - real));
  StringList names = {0};
  list_names(arena, above, &names);
  for (uint32_t i = 0; i < names.count; i++) {
    const char *beside = join(arena, above, names.items[i]);
    StringList inner = {0};
    note_processor_file(surveyor, beside);
    if (!matches(names.items[i], "ui_output_*") && is_folder(beside))
      list_names(arena, beside, &inner);
    for (uint32_t k = 0; k < inner.count; k++)
      note_processor_file(surveyor, join(arena, beside, inner.items[k]));
  }
}

bool folder_survey(Arena *arena, const char *path, TraceFiles *files, Diagnostics *diagnostics) {
  *files = (TraceFiles){0};
  Surveyor surveyor = {arena, files, diagnostics};
  const char *name = file_base_name(path);
  if (strcmp(name, "code.json") == 0 && is_file(path))
    path = name == path ? "." : arena_string(arena, path, (size_t)(name - path));
  if (!is_folder(path))
    APPEND(arena, &files->dispatches, (Dispatch){.name = path, .code = path, .is_csv = true});
  else if (!survey(&surveyor, path, 0))
    return false;
  if (!files->objects.count && !files->agents.count)
    look_above(&surveyor, path);
  return files->dispatches.count ||
         diagnose(diagnostics, SEVERITY_ERROR, (Location){.file = path},
                  "expected a thread trace, with code.json or stats_*.csv, found a folder with "
                  "neither");
}
