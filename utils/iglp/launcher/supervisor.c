// NOLINTNEXTLINE(bugprone-reserved-identifier): for MAP_ANONYMOUS
#define _DEFAULT_SOURCE
#include "supervisor.h"

#include "utils/iglp/system.h"

#include <errno.h>
#include <ftw.h>
#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  remove(path);
  return 0;
}

static void clean_up(const Launcher *launcher) {
  enum { OPEN_FOLDERS = 8, MOST_TRIES = 50, PAUSE_NANOSECONDS = 20000000 };
  // A program that was told to end may still add a file.
  for (int tries = 0; tries < MOST_TRIES; tries++) {
    nftw(launcher->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    if (access(launcher->folder, F_OK) != 0)
      break;
    nanosleep(&(struct timespec){0, PAUSE_NANOSECONDS}, NULL);
  }
  struct stat status;
  if (lstat(launcher->progress->unfinished, &status) == 0 && S_ISREG(status.st_mode))
    unlink(launcher->progress->unfinished);
}

static bool make_folder(Launcher *launcher) {
  launcher->folder = system_temporary_folder(launcher->arena);
  if (!launcher->folder)
    launcher_say(launcher, SEVERITY_WARNING,
                 "the compiler runs without iglp, which cannot make a folder in %s: %s",
                 system_temporary_root(), strerror(errno));
  return launcher->folder != NULL;
}

static _Noreturn void become_worker(Launcher *launcher, int (*work)(Launcher *launcher)) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // The tool's own handlers would turn a crash into a failed compile.
  for (size_t i = 0; i < COUNT_OF(crashes); i++)
    (void)signal(crashes[i], SIG_DFL);
  LLVMResetFatalErrorHandler();
  launcher_end(launcher, work(launcher));
}

static bool is_crash(int status) {
  for (size_t i = 0; WIFSIGNALED(status) && i < COUNT_OF(crashes); i++)
    if (WTERMSIG(status) == crashes[i])
      return true;
  return false;
}

void supervise(Launcher *launcher, int (*work)(Launcher *launcher)) {
  static const int passed_on[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGCHLD};
  sigset_t watched, before;
  sigemptyset(&watched);
  for (size_t i = 0; i < COUNT_OF(passed_on); i++)
    sigaddset(&watched, passed_on[i]);
  (void)signal(SIGCHLD, SIG_DFL); // a parent that ignores it would leave nothing to wait for
  void *shared =
      mmap(NULL, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  launcher->progress = shared == MAP_FAILED ? NULL : shared;
  sigprocmask(SIG_BLOCK, &watched, &before);
  bool ready = launcher->progress && make_folder(launcher);
  pid_t worker = ready ? fork() : -1;
  int status = 0;
  for (int number; worker > 0 && waitpid(worker, &status, WNOHANG) == 0;)
    if (sigwait(&watched, &number) == 0 && number != SIGCHLD)
      kill(worker, number);
  if (ready && worker)
    clean_up(launcher);
  sigprocmask(SIG_SETMASK, &before, NULL);
  if (worker == 0)
    become_worker(launcher, work);
  if (worker > 0 && (launcher->progress->is_committed || !is_crash(status)))
    launcher_end(launcher, status);
  if (worker > 0)
    launcher_say(launcher, SEVERITY_WARNING, "the compiler runs without iglp, which crashed (%s)",
                 strsignal(WTERMSIG(status)));
  launcher_hand_over(launcher);
}
