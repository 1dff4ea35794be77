// The commands that a clang driver would run, as its -### prints them.
#ifndef IGLP_TOOL_LAUNCHER_STEPS_H
#define IGLP_TOOL_LAUNCHER_STEPS_H

#include "support/text.h"

// Each is a program and its arguments.
typedef LIST(StringList) StepList;

// Takes any text. The steps are the last lines in a row that have their form: a diagnostic above
// them may quote an argument that looks like one.
StepList steps_parse(Arena *arena, const char *text);

// The words of a response file that clang wrote for a step. None if the text has another form.
StringList steps_parse_words(Arena *arena, const char *text);

// Where the word first stands among the arguments, or NONE.
uint32_t step_find(StringList step, const char *word);

// The argument after the last `option`, or NULL.
const char *step_value(StringList step, const char *option);

// What follows `prefix` in the last argument that starts with it, or NULL.
const char *step_suffix(StringList step, const char *prefix);

// The file that it writes, or NULL.
const char *step_output(StringList step);

// A copy that writes to `path`. The step must have "-o".
StringList step_redirect(Arena *arena, StringList step, const char *path);

// Whether the program has this name, apart from its folder and a version such as "-22".
bool step_runs(StringList step, const char *name);

#endif
