// What `analyze` found: as text or JSON, and as a trace of every instruction.
#ifndef IGLP_REPORT_ANALYZE_H
#define IGLP_REPORT_ANALYZE_H

#include "report/answers/answers.h"
#include "report/measured/measured.h"

typedef LIST(Analysis) AnalysisList;

// The matrix instructions, accesses and barriers in compact form, such as "B (R M2)8".
const char *stretch_order(Arena *arena, const Stretch *stretch);

// The list is not empty. `trace` is NULL unless the input is a thread trace.
void report_analyses_text(Report *report, const char *input, AnalysisList analyses,
                          const TraceSummary *trace);
void report_analyses_json(Report *report, const char *input, AnalysisList analyses,
                          const TraceSummary *trace);

// Tab-separated values, under a version line and a line of headings.
void report_trace(Text *text, AnalysisList analyses);

#endif
