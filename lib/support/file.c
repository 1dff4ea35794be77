#include "support/file.h"

#include "support/limits.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// Returns 0 or an errno value; EFBIG past the limit.
static int read_all(int file, Text *text) {
  struct stat status;
  if (fstat(file, &status) == 0 && status.st_size > LIMIT_FILE_BYTES)
    return EFBIG;
  char buffer[65536];
  for (ssize_t count; (count = read(file, buffer, sizeof buffer)) != 0;) {
    if (count < 0)
      return errno;
    if (text->length + (size_t)count > LIMIT_FILE_BYTES)
      return EFBIG;
    text_append(text, buffer, (size_t)count);
  }
  return 0;
}

const char *file_name(const char *path) { return strcmp(path, "-") == 0 ? "<stdin>" : path; }

const char *file_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

char *file_beside(Arena *arena, const char *path, const char *name) {
  return arena_format(arena, "%.*s%s", (int)(file_base_name(path) - path), path, name);
}

const char *file_read(Arena *arena, const char *path, size_t *size, Diagnostics *diagnostics) {
  bool standard = strcmp(path, "-") == 0;
  Location location = {.file = file_name(path)};
  Text text = {.arena = arena};
  int file = standard ? STDIN_FILENO : open(path, O_RDONLY);
  int error = file < 0 ? errno : read_all(file, &text);
  if (file >= 0 && !standard)
    close(file);
  if (error == EFBIG)
    diagnose(diagnostics, SEVERITY_ERROR, location, "the input is over the limit of %d MiB",
             LIMIT_FILE_BYTES >> 20);
  else if (error)
    diagnose(diagnostics, SEVERITY_ERROR, location, "cannot read: %s", strerror(error));
  size_t mark = starts_with(text_string(&text), "\xEF\xBB\xBF") ? 3 : 0;
  *size = text.length - mark;
  return error ? NULL : text_string(&text) + mark;
}
