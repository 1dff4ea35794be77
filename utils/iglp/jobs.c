#include "jobs.h"

#include "support/child.h"
#include "system.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// The files have no names, so an interrupted run leaves nothing behind.
typedef struct Streams {
  FILE *output, *errors;
} Streams;

static bool start(const Jobs *jobs, uint32_t job, Child *child, Streams *streams) {
  *streams = (Streams){tmpfile(), tmpfile()};
  if (!streams->output || !streams->errors || !child_start(child, streams->output, streams->errors))
    return false;
  if (child->id)
    return true;
  if (jobs->seconds)
    setrlimit(RLIMIT_CPU, &(struct rlimit){jobs->seconds, jobs->seconds + 1});
  _exit(jobs->work(job, jobs->context));
}

static Text drain(Arena *arena, FILE *file) {
  Text text = {.arena = arena};
  if (!file)
    return text;
  system_read(fileno(file), &text);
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

void jobs_run(Arena *arena, Jobs *jobs) {
  uint32_t count = jobs->list.count;
  Child *children = NEW(arena, Child, count);
  Streams *streams = NEW(arena, Streams, count);
  signal(SIGCHLD, SIG_DFL); // a parent that ignores it would leave nothing to wait for
  for (uint32_t started = 0, done = 0; done < count;) {
    uint32_t job = started;
    const char *failure = NULL;
    if (started < count && started - done < jobs->at_once) {
      started++;
      if (start(jobs, job, &children[job], &streams[job]))
        continue;
      failure = arena_format(arena, "cannot start: %s", strerror(errno));
    } else {
      job = child_next_to_end(arena, children, started);
      child_wait(&children[job], &(Text){.arena = arena});
    }
    Job *ended = &jobs->list.items[job];
    ended->output = drain(arena, streams[job].output);
    Text errors = drain(arena, streams[job].errors);
    ended->failure = failure ? failure : describe_end(jobs, children[job].status, &errors);
    children[job].id = 0;
    fprintf(stderr, "[%u/%u] %s %s\n", ++done, count, ended->failure ? "failed:" : jobs->activity,
            ended->name);
  }
}
