#include "command.h"

// Each is defined in command_NAME.c, as `const Command NAME_command`.

// One a line, in the order of --help.
const Command *const commands[] = {
    NULL, //
};
