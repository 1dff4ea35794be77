#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// A file that is written beside its place, and takes it when all is well.
typedef struct Staged {
  char *temporary;
  const char *path;
} Staged;

int output_write(int file, const char *bytes, size_t size) {
  while (size) {
    ssize_t written = write(file, bytes, size);
    if (written < 0)
      return errno;
    bytes += written;
    size -= (size_t)written;
  }
  return 0;
}

static int write_and_close(int file, const char *bytes, size_t size) {
  if (file < 0)
    return errno;
  int error = output_write(file, bytes, size);
  return close(file) != 0 && !error ? errno : error;
}

int output_file(const char *path, const char *bytes, size_t size) {
  return write_and_close(open(path, O_WRONLY | O_CREAT, 0666), bytes, size);
}

static bool names_file(const char *path, const struct stat *file) {
  struct stat named;
  return stat(path, &named) == 0 && named.st_dev == file->st_dev && named.st_ino == file->st_ino;
}

static bool is_standard_output(const char *path) {
  struct stat standard;
  return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
         (fstat(STDOUT_FILENO, &standard) == 0 && names_file(path, &standard));
}

static mode_t new_file_mode(void) {
  mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

// Returns 0 or an errno value.
static int stage(Arena *arena, const Output *output, Staged *staged) {
  struct stat status;
  bool exists = stat(output->path, &status) == 0;
  // A device, a pipe, or a link that leads nowhere yet must not be replaced.
  if (exists ? !S_ISREG(status.st_mode) : lstat(output->path, &status) == 0)
    return output_file(output->path, output->bytes, output->size);
  if (exists && access(output->path, W_OK) != 0)
    return errno;
  char *linked = realpath(output->path, NULL);
  staged->path = arena_format(arena, "%s", linked ? linked : output->path);
  free(linked);
  char *temporary = arena_format(arena, "%s.XXXXXX", staged->path);
  int file = mkstemp(temporary);
  if (file < 0)
    return errno;
  staged->temporary = temporary;
  fchmod(file, exists ? status.st_mode & 0777 : new_file_mode());
  return write_and_close(file, output->bytes, output->size);
}

static bool succeeded(Invocation *invocation, const char *path, int error) {
  return !error || diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = path},
                            "cannot write: %s", strerror(error));
}

static bool spares_input(Invocation *invocation, const char *path) {
  struct stat input;
  if (!invocation->input_path || stat(invocation->input_path, &input) != 0 ||
      !names_file(path, &input))
    return true;
  return diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = path},
                  "the output would replace the input");
}

bool output_deliver(Invocation *invocation) {
  uint32_t count = invocation->outputs.count;
  Staged *staged = NEW(invocation->arena, Staged, count);
  Text redirected = {.arena = invocation->arena};
  const Text *printed = &invocation->report.text;
  bool well = true;
  for (uint32_t i = 0; well && i < count; i++) {
    const Output *output = &invocation->outputs.items[i];
    if (is_standard_output(output->path)) {
      text_append(&redirected, output->bytes, output->size);
      printed = &redirected;
    } else {
      well = spares_input(invocation, output->path) &&
             succeeded(invocation, output->path, stage(invocation->arena, output, &staged[i]));
    }
  }
  for (uint32_t i = 0; i < count; i++) {
    if (!staged[i].temporary)
      continue;
    well = well && succeeded(invocation, staged[i].path,
                             rename(staged[i].temporary, staged[i].path) ? errno : 0);
    if (!well)
      unlink(staged[i].temporary);
  }
  return well && succeeded(invocation, "<stdout>",
                           output_write(STDOUT_FILENO, printed->bytes, printed->length));
}

void output_diagnostics(const Diagnostics *diagnostics) {
  Arena *arena = diagnostics->arena;
  for (uint32_t i = 0; i < diagnostics->list.count; i++)
    fprintf(stderr, "%s\n",
            report_printable(arena, diagnostic_format(arena, &diagnostics->list.items[i])));
}

bool output_takes_colour(int file) {
  const char *refusal = getenv("NO_COLOR");
  return isatty(file) && !(refusal && *refusal);
}
