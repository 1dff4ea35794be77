// Work in child processes, which may crash or run on without harm to the tool.
#ifndef IGLP_TOOL_JOBS_H
#define IGLP_TOOL_JOBS_H

#include "support/text.h"

typedef struct Job {
  const char *name;
  Text output;         // what it wrote to standard output
  const char *failure; // NULL if it ended with status 0
} Job;

typedef struct Jobs {
  const char *activity; // for the progress lines, such as "compiled"
  LIST(Job) list;
  uint32_t at_once;
  uint32_t seconds; // of CPU time for each; 0 for no limit
  // Runs in the child, and returns its exit status.
  int (*work)(uint32_t job, void *context);
  void *context;
} Jobs;

// Shows progress on standard error. A failure quotes the last line that the job wrote there.
void jobs_run(Arena *arena, Jobs *jobs);

// Without its newline, and not counting empty lines.
const char *jobs_last_line(const Text *text);

#endif
