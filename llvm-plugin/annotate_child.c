#include "annotate_child.h"

#include <errno.h>
#include <fcntl.h>
#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Job {
  bool (*work)(const void *context, Text *answer);
  const void *context;
  Text *answer;
  int channel;
} Job;

static void give_up(const char *reason) {
  (void)reason;
  _exit(EXIT_FAILURE);
}

// On a crash or a fatal error, LLVM's handlers would print, and delete the parent's output file.
static void die_quietly(void) {
  for (int number = 1; number < SIGRTMIN; number++)
    (void)signal(number, SIG_DFL);
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(give_up);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  int nowhere = open("/dev/null", O_WRONLY);
  if (nowhere < 0)
    return;
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
}

static void do_job(void *context) {
  const Job *job = context;
  FILE *channel = fdopen(job->channel, "w");
  if (channel && job->work(job->context, job->answer) &&
      fwrite(text_string(job->answer), 1, job->answer->length, channel) == job->answer->length &&
      fclose(channel) == 0)
    _exit(EXIT_SUCCESS);
  _exit(EXIT_FAILURE);
}

static bool read_answer(int channel, Text *answer) {
  char bytes[BUFSIZ];
  for (ssize_t count; (count = read(channel, bytes, sizeof bytes));)
    if (count > 0)
      text_append(answer, bytes, (size_t)count);
    else if (errno != EINTR)
      return false;
  return true;
}

bool child_run(bool (*work)(const void *context, Text *answer), const void *context, Text *answer) {
  int ends[2];
  if (pipe(ends) != 0)
    return false;
  pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    die_quietly();
    arena_guard(answer->arena, do_job, &(Job){work, context, answer, ends[1]});
    _exit(EXIT_FAILURE);
  }
  close(ends[1]);
  bool whole = child > 0 && read_answer(ends[0], answer);
  close(ends[0]);
  int status = EXIT_FAILURE;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  return whole && status == 0;
}
