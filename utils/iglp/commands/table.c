#include "utils/iglp/command.h"

// Each is defined in NAME.c.
extern const Command analyze_command;
extern const Command machine_command;
extern const Command schedule_command;
extern const Command tune_command;
extern const Command check_command;
extern const Command run_command;
extern const Command export_command;
extern const Command choose_command;
extern const Command cc_command;

// In the order of --help.
const Command *const commands[] = {
    &schedule_command, &analyze_command, &check_command,  &run_command,     &export_command,
    &tune_command,     &cc_command,      &choose_command, &machine_command, NULL,
};
