#include "launch.h"

#include "report/name.h"
#include "utils/iglp/command.h"
#include "utils/iglp/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// A shell's statuses for a program that it cannot run, and cannot find.
enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127 };

void launcher_say_line(Launcher *launcher, const char *line) {
  for (uint32_t i = 0; i < launcher->messages.count; i++)
    if (strcmp(launcher->messages.items[i], line) == 0)
      return;
  APPEND(launcher->arena, &launcher->messages, line);
}

void launcher_say(Launcher *launcher, Severity severity, const char *format, ...) {
  static const char *const words[] = {"", "warning: ", "error: "};
  if (severity == SEVERITY_NOTE ? !launcher->verbose
                                : severity == SEVERITY_WARNING && launcher->quiet)
    return;
  Arena *arena = launcher->arena;
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_format_list(arena, format, arguments);
  va_end(arguments);
  message = report_printable(arena, names_shortened(arena, message));
  launcher_say_line(launcher, arena_format(arena, "iglp: %s%s\n", words[severity], message));
}

void launcher_commit(Launcher *launcher) {
  if (launcher->progress)
    launcher->progress->is_committed = true;
}

static void flush_messages(Launcher *launcher) {
  const char *path = getenv(MESSAGES_VARIABLE);
  int shared = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
  for (uint32_t i = 0; i < launcher->messages.count; i++) {
    const char *line = launcher->messages.items[i];
    system_write(shared < 0 ? STDERR_FILENO : shared, line, strlen(line));
  }
  if (shared >= 0)
    close(shared);
  launcher->messages.count = 0;
}

void launcher_end(Launcher *launcher, int status) {
  launcher_commit(launcher);
  flush_messages(launcher);
  if (WIFSIGNALED(status)) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, WTERMSIG(status));
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); // the program that crashed has left its own
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(WTERMSIG(status));
  }
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_ERROR);
}

static _Noreturn void become(Arena *arena, StringList words) {
  char **list = NEW(arena, char *, words.count + 1);
  memcpy((void *)list, (const void *)words.items, words.count * sizeof *list);
  signal(SIGXFSZ, SIG_DFL);
  execvp(list[0], list);
  int error = errno;
  fprintf(stderr, "iglp: error: cannot run '%s': %s\n", report_printable(arena, list[0]),
          strerror(error));
  _exit(error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
}

void launcher_hand_over(Launcher *launcher) {
  launcher_commit(launcher);
  flush_messages(launcher);
  become(launcher->arena, launcher->command);
}

const char *launcher_file(Launcher *launcher, const char *extension) {
  return arena_format(launcher->arena, "%s/%u%s", launcher->folder, launcher->file_count++,
                      extension);
}

static bool read_and_close(int file, Text *text) {
  bool is_read = system_read(file, text);
  close(file);
  return is_read;
}

// A compiler's own files are not held to the limit on iglp's inputs.
const char *launcher_read(Launcher *launcher, const char *path, size_t *size) {
  Text text = {.arena = launcher->arena};
  int file = open(path, O_RDONLY | O_NONBLOCK);
  if (file < 0 || !read_and_close(file, &text))
    return NULL;
  *size = text.length;
  return text_string(&text);
}

void launcher_guard(Launcher *launcher, const char *path) {
  bool fits = path && strlen(path) < PATH_MAX && strcmp(path, "-") != 0;
  snprintf(launcher->progress->unfinished, PATH_MAX, "%s", fits ? path : "");
}

bool launcher_write(Launcher *launcher, const char *path, const char *bytes, size_t size) {
  // As a compiler does, it makes a new file, and leaves other links to the old one alone.
  struct stat status;
  if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
    unlink(path);
  launcher_guard(launcher, path);
  bool written = system_write_file(path, bytes, size) == 0;
  if (written)
    launcher_guard(launcher, NULL);
  return written;
}

static int open_capture(Launcher *launcher, const Text *text, int stream) {
  if (!text)
    return stream;
  const char *path = launcher_file(launcher, "");
  int file = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  unlink(path);
  return file;
}

int launcher_run(Launcher *launcher, StringList words, Text *output, Text *errors) {
  int out = open_capture(launcher, output, STDOUT_FILENO),
      err = open_capture(launcher, errors, STDERR_FILENO);
  pid_t id = out < 0 || err < 0 ? -1 : fork();
  if (id == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM); // at which a compiler removes what it has half written
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    become(launcher->arena, words);
  }
  int status = wait_status(STATUS_CANNOT_RUN);
  while (id > 0 && waitpid(id, &status, 0) < 0 && errno == EINTR)
    continue;
  if (output && out >= 0)
    read_and_close(out, output);
  if (errors && err >= 0)
    read_and_close(err, errors);
  return status;
}
