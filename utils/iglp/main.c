#include "arguments.h"
#include "llvm-plugin/bridge/support.h"
#include "output.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

typedef struct Tool {
  int count;
  char **words;
  Invocation invocation;
  Status status;
} Tool;

static void read_input(Invocation *invocation, const Command *command) {
  Input *input = &invocation->input;
  if (command->reads_traces && input_is_folder(invocation->input_path, input))
    return;
  if (input_read(invocation->arena, invocation->input_path, input, invocation->diagnostics) &&
      input->kind == INPUT_TRACE && !command->reads_traces)
    command_fail(invocation, "expected one of %s, found %s, which `iglp analyze` reads",
                 command->inputs, input_kind_name(input->kind));
}

static void run_command(void *context) {
  Tool *tool = context;
  Invocation *invocation = &tool->invocation;
  const Command *command = arguments_parse(invocation, tool->count, tool->words);
  command_source(invocation, invocation->input_path);
  command_source(invocation, invocation->options.value[OPTION_PIPELINE_FILE]);
  command_source(invocation, invocation->options.value[OPTION_MACHINE]);
  if (command && command->inputs && !command->reads_input_itself)
    read_input(invocation, command);
  if (invocation->diagnostics->error_count)
    tool->status = STATUS_ERROR;
  else if (command)
    tool->status = command->run(invocation);
}

static void run_tool(Tool *tool) {
  const char *failure = bridge_survive(tool->invocation.arena, run_command, tool);
  if (failure)
    tool->status = command_fail(&tool->invocation, "%s", failure);
  if (tool->status != STATUS_ERROR && !output_deliver(&tool->invocation))
    tool->status = STATUS_ERROR;
  output_diagnostics(tool->invocation.diagnostics);
  if (failure)
    _exit(STATUS_ERROR); // LLVM's destructors would run on what it left half done
}

// A file that took the number of a closed stream would get what is meant for that stream. These
// stand-ins are open the wrong way, so that using them still fails.
static void hold_closed_streams(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

// LLVM's frames are often on the stack, so there is no way back.
static void run_out_of_memory(void) {
  fputs("iglp: error: out of memory\n", stderr);
  _exit(STATUS_ERROR);
}

int main(int count, char **words) {
  hold_closed_streams();
  signal(SIGXFSZ, SIG_IGN); // so that a quota is a failed write, and leaves no file behind
  Arena *arena = arena_create();
  if (!arena)
    run_out_of_memory();
  arena_end_with(arena, run_out_of_memory);
  Diagnostics diagnostics = {.arena = arena};
  Report report = {.text.arena = arena, .colour = output_takes_colour(STDOUT_FILENO)};
  Tool tool = {
      count, words, {.arena = arena, .diagnostics = &diagnostics, .report = report}, STATUS_DONE};
  run_tool(&tool);
  arena_destroy(arena);
  return (int)tool.status;
}
