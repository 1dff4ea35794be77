#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

int system_write(int file, const char *bytes, size_t size) {
  while (size) {
    ssize_t written = write(file, bytes, size);
    if (written < 0)
      return errno;
    bytes += written;
    size -= (size_t)written;
  }
  return 0;
}

int system_write_and_close(int file, const char *bytes, size_t size) {
  if (file < 0)
    return errno;
  int error = system_write(file, bytes, size);
  return close(file) != 0 && !error ? errno : error;
}

int system_write_file(const char *path, const char *bytes, size_t size) {
  return system_write_and_close(open(path, O_WRONLY | O_CREAT, 0666), bytes, size);
}

bool system_read(int file, Text *text) {
  char buffer[65536];
  ssize_t count;
  for (off_t at = 0; (count = pread(file, buffer, sizeof buffer, at)) > 0; at += count)
    text_append(text, buffer, (size_t)count);
  return count == 0;
}

const char *system_real_path(Arena *arena, const char *path) {
  char real[PATH_MAX];
  return realpath(path, real) ? arena_string(arena, real, strlen(real)) : NULL;
}

const char *system_tool_path(Arena *arena) { return system_real_path(arena, "/proc/self/exe"); }

const char *system_temporary_root(void) {
  const char *root = getenv("TMPDIR");
  return root && *root ? root : "/tmp";
}

const char *system_temporary_folder(Arena *arena) {
  const char *made = mkdtemp(arena_format(arena, "%s/iglp.XXXXXX", system_temporary_root()));
  return made ? system_real_path(arena, made) : NULL;
}
