// One run of `iglp cc`: its temporary folder, the programs that it starts, and what it says.
#ifndef IGLP_TOOL_LAUNCHER_LAUNCH_H
#define IGLP_TOOL_LAUNCHER_LAUNCH_H

#include "choose/chooser.h"
#include "steps.h"

#include <limits.h>

// Names a file that collects the messages of the runs that another one has caused.
#define MESSAGES_VARIABLE "IGLP_CC_MESSAGES"

// In memory that the work shares with its supervisor.
typedef struct Progress {
  char unfinished[PATH_MAX]; // an output to remove after a signal, or ""
  bool is_committed;         // the compiler cannot be run again from the start
} Progress;

typedef struct Launcher {
  Arena *arena;
  Options options;
  bool verbose, quiet;
  StringList command; // the compiler and its arguments
  const char *folder; // removed at the end, whatever the end is
  Progress *progress;
  uint32_t file_count;
  StringList messages; // whole lines
} Launcher;

// What waitpid gives for a program that exits so.
static inline int wait_status(int exit_status) { return exit_status << 8; }

// A new path in the folder.
const char *launcher_file(Launcher *launcher, const char *extension);

// The file's bytes, with a NUL after them; NULL if it cannot be read.
const char *launcher_read(Launcher *launcher, const char *path, size_t *size);

// Writes one of the compiler's outputs. False if that fails.
bool launcher_write(Launcher *launcher, const char *path, const char *bytes, size_t size);

// Notes the output that is being written, or with NULL that it is whole.
void launcher_guard(Launcher *launcher, const char *path);

// Runs a program, and returns its status as waitpid gives it. What it prints is appended to
// `output` and `errors`; with NULL, it goes where the launcher's own does.
int launcher_run(Launcher *launcher, StringList words, Text *output, Text *errors);

// Notes that input has been used up, or that the end is the compiler's own.
void launcher_commit(Launcher *launcher);

// Says all that is to be said, and lets the compiler do the work as if iglp were not there.
_Noreturn void launcher_hand_over(Launcher *launcher);

// Ends the work with a status that launcher_run gave.
_Noreturn void launcher_end(Launcher *launcher, int status);

// Keeps a line for the end, unless it has that line already.
void launcher_say(Launcher *launcher, Severity severity, const char *format, ...) PRINTF_LIKE(3);
void launcher_say_line(Launcher *launcher, const char *line);

#endif
