// The report of `iglp run`.
#ifndef IGLP_REPORT_RUN_RUN_H
#define IGLP_REPORT_RUN_RUN_H

#include "execute/run.h"
#include "report/report.h"

typedef LIST(Run) RunList;

void report_runs_text(Report *report, RunList runs);
void report_runs_json(Report *report, RunList runs);

#endif
