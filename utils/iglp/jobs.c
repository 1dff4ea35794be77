#include "jobs.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// The files have no names, so an interrupted run leaves nothing behind.
typedef struct Child {
  pid_t id;
  FILE *output, *errors;
} Child;

static void become_child(const Jobs *jobs, uint32_t job, const Child *child) {
  dup2(fileno(child->output), STDOUT_FILENO);
  dup2(fileno(child->errors), STDERR_FILENO);
  // The tool catches these for itself. A child is to end by them, so that its parent can tell.
  static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
  for (size_t i = 0; i < COUNT_OF(crashes); i++)
    signal(crashes[i], SIG_DFL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  if (jobs->seconds)
    setrlimit(RLIMIT_CPU, &(struct rlimit){jobs->seconds, jobs->seconds + 1});
  _exit(jobs->work(job, jobs->context));
}

static bool start(const Jobs *jobs, uint32_t job, Child *child) {
  *child = (Child){.output = tmpfile(), .errors = tmpfile()};
  child->id = child->output && child->errors ? fork() : -1;
  if (child->id == 0)
    become_child(jobs, job, child);
  return child->id > 0;
}

static Text drain(Arena *arena, FILE *file) {
  Text text = {.arena = arena};
  if (!file)
    return text;
  char buffer[65536];
  for (ssize_t count; (count = pread(fileno(file), buffer, sizeof buffer, (off_t)text.length)) > 0;)
    text_append(&text, buffer, (size_t)count);
  fclose(file);
  return text;
}

const char *jobs_last_line(const Text *text) {
  const char *bytes = text_string(text);
  size_t end = text->length;
  while (end && strchr(" \t\r\n", bytes[end - 1]))
    end--;
  size_t begin = end;
  while (begin && bytes[begin - 1] != '\n')
    begin--;
  return arena_string(text->arena, bytes + begin, end - begin);
}

static const char *describe_end(const Jobs *jobs, int status, const Text *errors) {
  Arena *arena = errors->arena;
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
    return arena_format(arena, "stopped after %u s", jobs->seconds);
  if (WIFSIGNALED(status))
    return arena_format(arena, "crashed (%s)", strsignal(WTERMSIG(status)));
  if (!WEXITSTATUS(status))
    return NULL;
  const char *last = jobs_last_line(errors);
  return *last ? last : arena_format(arena, "ended with status %d", WEXITSTATUS(status));
}

// `failure` is NULL unless the child never ran.
static void finish(Arena *arena, const Jobs *jobs, Job *job, Child *child, int status,
                   const char *failure) {
  job->output = drain(arena, child->output);
  Text errors = drain(arena, child->errors);
  job->failure = failure ? failure : describe_end(jobs, status, &errors);
  *child = (Child){0};
}

void jobs_run(Arena *arena, Jobs *jobs) {
  uint32_t count = jobs->list.count;
  Child *children = NEW(arena, Child, count);
  signal(SIGCHLD, SIG_DFL); // a parent that ignores it would leave nothing to wait for
  for (uint32_t started = 0, done = 0; done < count;) {
    uint32_t job = started;
    int status = 0;
    const char *failure = NULL;
    if (started < count && started - done < jobs->at_once) {
      if (start(jobs, job, &children[started++]))
        continue;
      failure = arena_format(arena, "cannot start: %s", strerror(errno));
    } else {
      pid_t ended = wait(&status);
      for (job = 0; job < started && children[job].id != ended;)
        job++;
      if (job == started)
        continue;
    }
    Job *ended = &jobs->list.items[job];
    finish(arena, jobs, ended, &children[job], status, failure);
    fprintf(stderr, "[%u/%u] %s %s\n", ++done, count, ended->failure ? "failed:" : jobs->activity,
            ended->name);
  }
}
