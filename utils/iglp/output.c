#include "output.h"

#include "report/name.h"
#include "support/file.h"
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum Way {
  WAY_FILE,   // written beside its place, which it takes when all is well
  WAY_DEVICE, // or a pipe, which must not be replaced
  WAY_STANDARD_OUTPUT,
  WAY_STANDARD_ERROR,
} Way;

typedef struct Destination {
  const Output *output;
  Way way;
  // For a file only.
  const char *place; // with every link resolved
  mode_t mode;
  char *temporary;
} Destination;

typedef LIST(Destination) DestinationList;

static bool names_file(const char *path, const struct stat *file) {
  struct stat named;
  return stat(path, &named) == 0 && named.st_dev == file->st_dev && named.st_ino == file->st_ino;
}

static bool names_stream(const char *path, int stream) {
  struct stat status;
  return fstat(stream, &status) == 0 && names_file(path, &status);
}

static bool succeeded(Invocation *invocation, const char *path, int error) {
  return !error || diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = path},
                            "cannot write: %s", strerror(error));
}

static bool spares_sources(Invocation *invocation, const char *path) {
  for (uint32_t i = 0; strcmp(path, "-") != 0 && i < invocation->sources.count; i++) {
    const char *source = invocation->sources.items[i];
    struct stat status;
    int error = strcmp(source, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(source, &status);
    if (!error && S_ISREG(status.st_mode) && names_file(path, &status))
      return diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = path},
                      "the output would replace the input %s", file_name(source));
  }
  return true;
}

// Where writing to `path` would put the bytes, even through a link that leads nowhere yet. The
// links must not form a loop. Returns 0 or an errno value.
static int find_place(Arena *arena, const char *path, const char **place) {
  char buffer[PATH_MAX];
  for (ssize_t length; (length = readlink(path, buffer, sizeof buffer)) > 0;) {
    const char *target = arena_string(arena, buffer, (size_t)length);
    path = *target == '/' ? target : file_beside(arena, path, target);
  }
  if (!*file_base_name(path))
    return ENOENT;
  if (!realpath(file_beside(arena, path, "."), buffer))
    return errno;
  *place = arena_format(arena, "%s/%s", buffer, file_base_name(path));
  return 0;
}

static mode_t new_file_mode(void) {
  mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

// Returns 0 or an errno value.
static int choose_way(Arena *arena, Destination *destination) {
  const char *path = destination->output->path;
  struct stat status;
  int error = stat(path, &status) ? errno : 0;
  if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
      names_stream(path, STDOUT_FILENO))
    destination->way = WAY_STANDARD_OUTPUT;
  else if (!error && S_ISREG(status.st_mode) && names_stream(path, STDERR_FILENO))
    destination->way = WAY_STANDARD_ERROR;
  else if (!error && !S_ISREG(status.st_mode))
    destination->way = WAY_DEVICE;
  if (destination->way != WAY_FILE)
    return 0;
  if (error && error != ENOENT)
    return error;
  if (!error && access(path, W_OK) != 0)
    return errno;
  destination->mode = error ? new_file_mode() : status.st_mode & 0777;
  return find_place(arena, path, &destination->place);
}

static bool add_destination(Invocation *invocation, const Output *output, DestinationList *all) {
  Destination added = {.output = output};
  if (!spares_sources(invocation, output->path) ||
      !succeeded(invocation, output->path, choose_way(invocation->arena, &added)))
    return false;
  for (uint32_t i = 0; added.place && i < all->count; i++)
    if (all->items[i].place && strcmp(all->items[i].place, added.place) == 0)
      return diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = output->path},
                      "the output would replace the other output %s", all->items[i].output->path);
  APPEND(invocation->arena, all, added);
  return true;
}

// Returns 0 or an errno value.
static int write_temporary(Arena *arena, Destination *destination) {
  char *temporary = file_beside(arena, destination->place, ".iglp-XXXXXX");
  int file = mkstemp(temporary);
  if (file < 0)
    return errno;
  destination->temporary = temporary;
  fchmod(file, destination->mode);
  return system_write_and_close(file, destination->output->bytes, destination->output->size);
}

// Without `replace`, it only finds out whether the files can be written. Signals wait meanwhile, so
// that none leaves a temporary file behind, or some files new and some old.
static bool write_files(Invocation *invocation, DestinationList all, bool replace) {
  sigset_t every, before;
  sigfillset(&every);
  sigprocmask(SIG_BLOCK, &every, &before);
  bool well = true;
  for (uint32_t i = 0; well && i < all.count; i++)
    if (all.items[i].way == WAY_FILE)
      well = succeeded(invocation, all.items[i].output->path,
                       write_temporary(invocation->arena, &all.items[i]));
  for (uint32_t i = 0; i < all.count; i++) {
    Destination *file = &all.items[i];
    if (!file->temporary)
      continue;
    if (well && replace)
      well = succeeded(invocation, file->output->path,
                       rename(file->temporary, file->place) ? errno : 0);
    if (!well || !replace)
      unlink(file->temporary);
    file->temporary = NULL;
  }
  sigprocmask(SIG_SETMASK, &before, NULL);
  return well;
}

static bool write_streams(Invocation *invocation, DestinationList all) {
  Text redirected = {.arena = invocation->arena};
  const Text *printed = &invocation->report.text;
  for (uint32_t i = 0; i < all.count; i++) {
    const Output *output = all.items[i].output;
    int error = 0;
    if (all.items[i].way == WAY_DEVICE) {
      error = system_write_file(output->path, output->bytes, output->size);
    } else if (all.items[i].way == WAY_STANDARD_ERROR) {
      error = system_write(STDERR_FILENO, output->bytes, output->size);
    } else if (all.items[i].way == WAY_STANDARD_OUTPUT) {
      text_append(&redirected, output->bytes, output->size);
      printed = &redirected;
    }
    if (!succeeded(invocation, output->path, error))
      return false;
  }
  // Some file systems tell of a failed write only at a close.
  return succeeded(invocation, "<stdout>",
                   system_write_and_close(dup(STDOUT_FILENO), printed->bytes, printed->length));
}

bool output_deliver(Invocation *invocation) {
  DestinationList all = {0};
  for (uint32_t i = 0; i < invocation->outputs.count; i++) {
    if (!add_destination(invocation, &invocation->outputs.items[i], &all))
      return false;
    // A broken pipe may end a filter in silence, but not a command that owes a file.
    if (all.items[i].way == WAY_FILE)
      signal(SIGPIPE, SIG_IGN);
  }
  // A stream cannot be taken back, and may keep the tool waiting until it is interrupted. So the
  // files are tried before the streams are written, and stay only afterwards.
  return write_files(invocation, all, false) && write_streams(invocation, all) &&
         write_files(invocation, all, true);
}

void output_diagnostics(const Diagnostics *diagnostics) {
  Arena *arena = diagnostics->arena;
  for (uint32_t i = 0; i < diagnostics->list.count; i++) {
    Diagnostic shown = diagnostics->list.items[i];
    shown.message = names_shortened(arena, shown.message);
    fprintf(stderr, "%s\n", report_printable(arena, diagnostic_format(arena, &shown)));
  }
}

bool output_takes_colour(int file) {
  const char *refusal = getenv("NO_COLOR");
  return isatty(file) && !(refusal && *refusal);
}
