#include "measure.h"

#include "jobs.h"
#include "system.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Measurement {
  const char *script;
  StringList paths; // of each job's assembly
} Measurement;

// The path is an argument of the shell, and never part of its script.
static int run_script(uint32_t job, void *context) {
  const Measurement *measurement = context;
  execl("/bin/sh", "sh", "-c", measurement->script, "sh", measurement->paths.items[job], NULL);
  perror("/bin/sh");
  return EXIT_FAILURE;
}

static const char *save(Arena *arena, const char *path, const Contender *contender) {
  int error = system_write_file(path, contender->assembly, contender->size);
  return error ? arena_format(arena, "cannot write %s: %s", path, strerror(error)) : NULL;
}

static void read_time(Contender *contender, const Job *job) {
  const char *line = jobs_last_line(&job->output);
  char *end;
  double time = strtod(line, &end);
  // "1,5" and "1,500" could each mean two things, and a unit could differ from run to run.
  if (job->failure)
    contender->failure = job->failure;
  else if (*end || !isfinite(time) || time <= 0)
    contender->failure = arena_format(
        job->output.arena, "expected a number above 0 as the last line, found '%.40s'", line);
  else
    contender->time = time;
}

// Returns the job that measures the way's assembly, or NONE after a failure.
static uint32_t add_job(Arena *arena, Jobs *jobs, const char *folder, Contender *contender) {
  Measurement *measurement = jobs->context;
  const char *path = arena_format(arena, "%s/%s.s", folder, contender->name);
  contender->failure = save(arena, path, contender);
  if (contender->failure) {
    unlink(path);
    return NONE;
  }
  APPEND(arena, &measurement->paths, path);
  APPEND(arena, &jobs->list, (Job){.name = contender->name});
  return jobs->list.count - 1;
}

bool measure_contenders(Arena *arena, Tuning *tuning, const char *command,
                        Diagnostics *diagnostics) {
  const char *folder = system_temporary_folder(arena);
  if (!folder)
    return diagnose(diagnostics, SEVERITY_ERROR, (Location){.file = system_temporary_root()},
                    "cannot make a temporary folder: %s", strerror(errno));
  bool places_path = strstr(command, "$1") || strstr(command, "${1");
  Measurement measurement = {places_path ? command : arena_format(arena, "%s \"$1\"", command),
                             {0}};
  Jobs jobs = {.activity = "measured", .at_once = 1, .work = run_script, .context = &measurement};
  Contender *contenders = tuning->contenders.items;
  uint32_t *job_of = NEW(arena, uint32_t, tuning->contenders.count);
  for (uint32_t i = 0; i < tuning->contenders.count; i++) {
    job_of[i] = NONE;
    for (uint32_t j = 0; contenders[i].assembly && j < i; j++)
      if (job_of[j] != NONE && strcmp(contenders[i].assembly, contenders[j].assembly) == 0)
        job_of[i] = job_of[j];
    if (contenders[i].assembly && job_of[i] == NONE)
      job_of[i] = add_job(arena, &jobs, folder, &contenders[i]);
  }
  jobs_run(arena, &jobs);
  for (uint32_t i = 0; i < tuning->contenders.count; i++)
    if (job_of[i] != NONE)
      read_time(&contenders[i], &jobs.list.items[job_of[i]]);
  for (uint32_t i = 0; i < measurement.paths.count; i++)
    unlink(measurement.paths.items[i]);
  rmdir(folder); // it stays if the command left files of its own there
  tuning->measured = true;
  return true;
}
