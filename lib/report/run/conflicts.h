// Bank conflicts, as `run` and `analyze` show them.
#ifndef IGLP_REPORT_RUN_CONFLICTS_H
#define IGLP_REPORT_RUN_CONFLICTS_H

#include "analysis/analyze.h"
#include "machine/timing/banks.h"
#include "report/json.h"

// A count of the accesses that have no conflict, or NULL.
const char *conflicts_describe_clear(Arena *arena, LdsSiteList sites);

// A row for each set of like accesses that have conflicts, and then that count.
void report_conflicts(Report *report, uint32_t indent, LdsSiteList sites);

json_t *report_json_conflicts(Arena *arena, LdsSiteList sites);

// The accesses whose conflicts are known. `unknown` counts the others.
LdsSiteList stretch_conflicts(Arena *arena, const Stretch *stretch, uint32_t *unknown);

#endif
