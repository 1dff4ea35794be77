#include "driver.h"

#include "device.h"
#include "stand_in.h"
#include "utils/iglp/output.h"
#include "utils/iglp/system.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Whether reading the file uses it up.
static bool is_stream(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

// Looks in the response files too.
static bool command_mentions(Launcher *launcher, const char *part) {
  for (uint32_t i = 1; i < launcher->command.count; i++) {
    const char *word = launcher->command.items[i];
    size_t size;
    const char *text = *word == '@' ? launcher_read(launcher, word + 1, &size) : NULL;
    if (text ? strstr(text, part) != NULL : starts_with(word, part))
      return true;
  }
  return false;
}

static StringList with_option(Arena *arena, StringList command, const char *option) {
  uint32_t at = MINIMUM(step_find(command, "--"), command.count);
  StringList words = {0};
  for (uint32_t i = 0; i <= command.count; i++)
    APPEND(arena, &words, i == at ? option : command.items[i - (i > at)]);
  return words;
}

// Runs the driver with an option that keeps it from running its steps. Their temporary files get
// names in the launcher's folder.
static bool ask(Launcher *launcher, const char *option, Text *output, Text *errors) {
  Arena *arena = launcher->arena;
  StringList words = with_option(arena, launcher->command, option);
  // The driver would see a file where the user has a terminal.
  if (output_takes_colour(STDERR_FILENO) && !command_mentions(launcher, "-fno-color-diagnostics") &&
      !command_mentions(launcher, "-fno-diagnostics-color") &&
      !command_mentions(launcher, "-fdiagnostics-color"))
    words = with_option(arena, words, "-fcolor-diagnostics");
  const char *given = getenv("TMPDIR");
  given = given ? arena_string(arena, given, strlen(given)) : NULL;
  int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), nothing = open("/dev/null", O_RDONLY);
  if (nothing >= 0) {
    dup2(nothing, STDIN_FILENO);
    close(nothing);
  }
  setenv("TMPDIR", launcher->folder, true);
  int status = launcher_run(launcher, words, output, errors);
  if (given)
    setenv("TMPDIR", given, true);
  else
    unsetenv("TMPDIR");
  if (input >= 0) {
    dup2(input, STDIN_FILENO);
    close(input);
  }
  return status == 0;
}

static _Noreturn void stay_out(Launcher *launcher, const char *reason) {
  launcher_say(launcher, SEVERITY_WARNING, "the compiler runs without iglp, since %s", reason);
  launcher_hand_over(launcher);
}

// Preprocessing is quick, and spares most files a second compile.
static bool may_have_matrix_work(Launcher *launcher, StepList steps) {
  bool has_source = false;
  for (int pass = 0; pass < 2; pass++)
    for (uint32_t i = 0; i < steps.count; i++) {
      StringList step = steps.items[i];
      if (!device_compiles(step) || !device_reads_source(step))
        continue;
      has_source = true;
      size_t size;
      const char *text = pass ? NULL : launcher_read(launcher, device_input(step), &size);
      if (pass ? device_may_have_matrix_work(launcher, step) : text && text_names_matrix_work(text))
        return true;
    }
  return !has_source;
}

// Makes standard input a file, which can be read again.
static void save_input(Launcher *launcher) {
  launcher_commit(launcher);
  const char *path = launcher_file(launcher, "");
  int file = open(path, O_RDWR | O_CREAT, 0600), error = file < 0;
  char buffer[65536];
  for (ssize_t count; !error && (count = read(STDIN_FILENO, buffer, sizeof buffer)) > 0;)
    error = system_write(file, buffer, (size_t)count);
  if (error) {
    launcher_say(launcher, SEVERITY_ERROR, "cannot save standard input in %s", launcher->folder);
    launcher_end(launcher, wait_status(STATUS_ERROR));
  }
  dup2(file, STDIN_FILENO);
  close(file);
}

typedef struct Replay {
  Launcher *launcher;
  bool reads_input;
  Text output, errors; // held back until all has gone well
  StepList pending;    // what finishes the device steps that had no matrix loop
} Replay;

static void rewind_input(const Replay *replay) {
  if (replay->reads_input)
    lseek(STDIN_FILENO, 0, SEEK_SET);
}

// The compiler reports its own failure best, and removes the outputs. So it runs once more.
static int fail(Replay *replay, StringList step) {
  Launcher *launcher = replay->launcher;
  launcher->messages.count = 0;
  rewind_input(replay);
  int status = launcher_run(launcher, launcher->command, NULL, NULL);
  if (status == 0) {
    launcher_guard(launcher, NULL);
    launcher_say(launcher, SEVERITY_WARNING,
                 "the compiler's own code is kept, since its step '%s' failed under iglp",
                 step.items[0]);
  }
  return status;
}

static bool run_step(Replay *replay, StringList step, Text *errors) {
  launcher_guard(replay->launcher, step_output(step));
  if (launcher_run(replay->launcher, step, &replay->output, errors) != 0)
    return false;
  launcher_guard(replay->launcher, NULL);
  return true;
}

static bool finish_pending(Replay *replay) {
  Text repeated = {.arena = replay->launcher->arena};
  for (uint32_t i = 0; i < replay->pending.count; i++)
    if (!run_step(replay, replay->pending.items[i], &repeated))
      return false;
  replay->pending.count = 0;
  return true;
}

static int deliver(const Replay *replay, int status) {
  system_write(STDERR_FILENO, replay->errors.bytes, replay->errors.length);
  int error = status ? 0 : system_write(STDOUT_FILENO, replay->output.bytes, replay->output.length);
  if (error)
    launcher_say(replay->launcher, SEVERITY_ERROR, "cannot write to standard output: %s",
                 strerror(error));
  return error ? wait_status(EXIT_FAILURE) : status;
}

static int replay_steps(Replay *replay, StepList steps, uint32_t last_device) {
  Launcher *launcher = replay->launcher;
  bool has_matrix_loop = false;
  for (uint32_t i = 0; i < steps.count; i++) {
    StringList step = steps.items[i], rest;
    rewind_input(replay);
    if (!device_makes_code(step) || !device_optimises(step)) {
      if (!finish_pending(replay) || !run_step(replay, step, &replay->errors))
        return fail(replay, step);
      continue;
    }
    DeviceEnd end = device_run(launcher, step, &replay->output, &replay->errors, &rest);
    if (end == DEVICE_FAILED)
      return fail(replay, step);
    if (end == DEVICE_UNMET) {
      launcher_guard(launcher, step_output(steps.items[steps.count - 1])); // an old one must go
      return deliver(replay, wait_status(STATUS_FINDING));
    }
    has_matrix_loop |= end == DEVICE_CHOSEN;
    if (i == last_device && !has_matrix_loop) {
      rewind_input(replay);
      launcher_hand_over(launcher); // only that is sure to give the very same bytes
    }
    if (end == DEVICE_PLAIN)
      APPEND(launcher->arena, &replay->pending, rest);
    if (has_matrix_loop && !finish_pending(replay))
      return fail(replay, step);
  }
  // The driver has warnings of its own, and writes the file of -MJ.
  Text output = {.arena = launcher->arena}, errors = {.arena = launcher->arena};
  if (ask(launcher, "-fdriver-only", &output, &errors)) {
    system_write(STDOUT_FILENO, output.bytes, output.length);
    system_write(STDERR_FILENO, errors.bytes, errors.length);
  }
  return deliver(replay, 0);
}

static bool makes_device_bitcode(StringList step) {
  return device_compiles(step) && step_find(step, "-fgpu-rdc") != NONE &&
         step_find(step, "-emit-llvm-bc") != NONE;
}

int driver_launch(Launcher *launcher) {
  Arena *arena = launcher->arena;
  for (uint32_t i = 1; i < launcher->command.count; i++)
    if (*launcher->command.items[i] == '@' && is_stream(launcher->command.items[i] + 1))
      stay_out(launcher, "a response file is a pipe");
  Replay replay = {launcher, .output.arena = arena, .errors.arena = arena};
  Text ignored = {.arena = arena}, answer = {.arena = arena};
  if (command_mentions(launcher, "-###") || command_mentions(launcher, "-fdriver-only") ||
      !ask(launcher, "-###", &ignored, &answer))
    launcher_hand_over(launcher);
  StepList steps = steps_parse(arena, text_string(&answer));
  uint32_t last_device = NONE;
  bool makes_code = false, defers_code = false, links = false;
  for (uint32_t i = 0; i < steps.count; i++) {
    StringList step = steps.items[i];
    makes_code |= device_makes_code(step);
    defers_code |= makes_device_bitcode(step);
    links |= stand_in_suits(step);
    if (device_makes_code(step) && device_optimises(step))
      last_device = i;
    replay.reads_input |= device_compiles(step) && strcmp(device_input(step), "-") == 0;
  }
  if (!makes_code && links)
    return stand_in_run(launcher, steps);
  if (!makes_code && (!defers_code || launcher->quiet))
    launcher_hand_over(launcher);
  for (uint32_t i = 0; i < steps.count; i++)
    if (device_compiles(steps.items[i]) && is_stream(device_input(steps.items[i])))
      stay_out(launcher, "the source is a pipe");
  if (!may_have_matrix_work(launcher, steps))
    launcher_hand_over(launcher);
  if (!makes_code) {
    launcher_say(launcher, SEVERITY_WARNING,
                 "under -fgpu-rdc the link makes the code, so run that through 'iglp cc' too; "
                 "--quiet hides this");
    launcher_hand_over(launcher);
  }
  if (last_device == NONE)
    stay_out(launcher, "it does not optimise; give it -O1 or more");
  if (replay.reads_input)
    save_input(launcher);
  return replay_steps(&replay, steps, last_device);
}
