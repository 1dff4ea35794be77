// The command line, and the help that describes it.
#ifndef IGLP_TOOL_ARGUMENTS_H
#define IGLP_TOOL_ARGUMENTS_H

#include "command.h"

// The command to run. NULL if there is nothing more to do: after an error, or with the answer to
// --help or the like in the report.
const Command *arguments_parse(Invocation *invocation, int count, char **words);

#endif
