// Delivers what a command made.
#ifndef IGLP_TOOL_OUTPUT_H
#define IGLP_TOOL_OUTPUT_H

#include "command.h"

// Writes the report and the outputs. Files are replaced last, so after an error, which it
// diagnoses, they are as they were.
bool output_deliver(Invocation *invocation);

void output_diagnostics(const Diagnostics *diagnostics);

bool output_takes_colour(int file);

#endif
