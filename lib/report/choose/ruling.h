// The report of `iglp choose`, and the lines of `iglp cc --verbose`.
#ifndef IGLP_REPORT_CHOOSE_RULING_H
#define IGLP_REPORT_CHOOSE_RULING_H

#include "choose/chooser.h"
#include "report/report.h"

// One line, without its end: the winner, and each candidate's clocks.
const char *decision_describe(Arena *arena, const char *cpu, const Decision *decision);

void report_ruling(Report *report, const char *cpu, const Ruling *ruling);

#endif
