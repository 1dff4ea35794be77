// What a user asks of a compile.
#ifndef IGLP_DRIVER_REQUEST_H
#define IGLP_DRIVER_REQUEST_H

#include "groups/language/language.h"
#include "machine/machine.h"
#include "strategies/registry.h"

typedef enum Solver { SOLVER_BALANCED, SOLVER_GREEDY, SOLVER_EXACT } Solver;

// Which strategy a loop with matrix instructions gets.
typedef enum Choice {
  CHOICE_HINTS, // the one that its iglp_opt names, if any
  CHOICE_NONE,  // none: iglp_opt is dropped
  CHOICE_AUTO,
  CHOICE_STRATEGY,
  CHOICE_PIPELINE,
} Choice;

typedef struct Request {
  const Machine *machine;
  Choice choice;
  const Strategy *strategy;     // for CHOICE_STRATEGY
  const PipelineText *pipeline; // for CHOICE_PIPELINE
  Solver solver;
  uint32_t effort;        // multiplies the work of every search; 1 at least
  bool strict;            // an unmet hint is an error
  bool force_pipeline;    // keep the pipeline even where it spills
  bool keep_accumulators; // only reorder: edit no registers, and rotate no loop
  bool estimates;     // the results' clocks are the search's: the caller has its own, or needs none
  bool only_hot_loop; // of assembly: the rest keeps its text
  bool no_rotation;
} Request;

// Options as text. An option NAME is the tool's --NAME, the plugin's -iglp-NAME and the function
// attribute "iglp-NAME".
typedef enum Option {
  OPTION_STRATEGY,
  OPTION_PIPELINE,
  OPTION_PIPELINE_FILE,
  OPTION_SOLVER,
  OPTION_MACHINE,
  OPTION_EFFORT,
  OPTION_STRICT,
  OPTION_FORCE_PIPELINE,
  OPTION_KEEP_ACCUMULATORS,
  OPTION_NO_ROTATION,
  OPTION_WAVES,
  OPTION_WORKGROUP_SIZE,
  OPTION_LDS,
  OPTION_COUNT
} Option;

enum { LAUNCH_OPTIONS = 1 << OPTION_WAVES | 1 << OPTION_WORKGROUP_SIZE | 1 << OPTION_LDS };

typedef struct OptionDescription {
  const char *name;
  const char *value; // what its value is, such as "NAME"; NULL for a switch
  const char *help;
} OptionDescription;

extern const OptionDescription option_descriptions[OPTION_COUNT];

// NULL where an option is not given. A switch is on unless its value is "false" or "0".
typedef struct Options {
  const char *value[OPTION_COUNT];
} Options;

bool option_is_on(const char *value);

// A strategy or pipeline in `particular` replaces whichever of the two `general` has.
Options options_override(Options general, Options particular);

// False where the options put a pipeline before the registers that it costs.
bool options_spare_registers(const Options *options);

const char *solver_name(Solver solver);

// False after an error. `request->machine` is NULL if there is no model of `cpu`.
bool request_parse(Arena *arena, const Options *options, const char *cpu, Request *request,
                   Diagnostics *diagnostics);

#endif
