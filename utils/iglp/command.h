// What a command of the tool is given, and what it gives back. A command prints nothing: it fills
// in the report, the output files and the diagnostics, and `main` delivers them.
#ifndef IGLP_TOOL_COMMAND_H
#define IGLP_TOOL_COMMAND_H

#include "driver/request.h"
#include "load/module.h"
#include "report/report.h"

typedef enum Status {
  STATUS_DONE,
  STATUS_FINDING, // of `check` or `run`, or a hint unmet under --strict
  STATUS_ERROR,   // bad input or usage: no report is printed, and no file is written
} Status;

typedef struct Output {
  const char *path;
  const char *bytes;
  size_t size;
} Output;

enum { MOST_OWN_OPTIONS = 8 };

typedef struct Invocation {
  Arena *arena;
  Diagnostics *diagnostics;
  const char *input_path;
  Input input;
  StringList program; // for a command that runs a compiler: that, and its arguments
  // NULL where the option is not given. A switch that is given has the value "true".
  const char *cpu, *function, *wave_size, *output_path;
  Options options;
  const char *own[MOST_OWN_OPTIONS]; // in the order of Command.own_options
  StringList repeated;               // all the values of the option that may be repeated
  bool takes_packets;                // set by a command that can work on such a machine

  Report report;
  LIST(Output) outputs;
  StringList sources; // the paths that it reads, which no output may replace
} Invocation;

typedef struct Command {
  const char *name;
  const char *summary;     // one line
  const char *inputs;      // the kinds that it reads, such as ".s .o"; NULL if it takes no input
  const char *examples;    // lines for --help, each with two spaces before it and a newline after
  const char *output_help; // what -o writes; NULL if there is no -o
  bool reads_traces;
  bool runs_compiler;      // its options end at the compiler's name
  bool reads_input_itself; // so that it can start other work first
  uint32_t formats;        // bit f is set if it has Format f
  uint32_t options;        // bit o is set if it takes Option o
  OptionDescription own_options[MOST_OWN_OPTIONS];
  uint32_t repeats; // bit o is set if own option o may be repeated
  Status (*run)(Invocation *invocation);
} Command;

// Ends with NULL.
extern const Command *const commands[];

// Adds an error about the input as a whole, and returns STATUS_ERROR.
Status command_fail(Invocation *invocation, const char *format, ...) PRINTF_LIKE(2);

// Whether --function leaves the function in.
bool command_selects(const Invocation *invocation, const char *function);

// Makes --function the one of these symbols that it means. False after an error, which lists them.
bool command_choose_function(Invocation *invocation, StringList symbols);

// The options, for a processor that must have a model. False after an error.
bool command_request(Invocation *invocation, const char *cpu, Request *request);

// The input as a module that has the function asked for, and the options for it. NULL after an
// error.
Module *command_load_module(Invocation *invocation, Request *request);
// The same for another input.
Module *command_load_other_module(Invocation *invocation, const Input *input, Request *request);

// Notes that the command reads a file. Does nothing if `path` is NULL. The input, the files of the
// shared options, and all that the command_load functions read are noted already.
void command_source(Invocation *invocation, const char *path);

// Asks for a file to be written, whole or not at all. Does nothing if `path` is NULL. Output to
// "-" or /dev/stdout takes the report's place.
void command_output(Invocation *invocation, const char *path, const char *bytes, size_t size);

#endif
