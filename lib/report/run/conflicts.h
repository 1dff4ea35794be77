// Bank conflicts, as `run` and `analyze` show them.
#ifndef IGLP_REPORT_RUN_CONFLICTS_H
#define IGLP_REPORT_RUN_CONFLICTS_H

#include "execute/memory/banks.h"
#include "report/json.h"

// A row for each run of like accesses that have conflicts, after a count of those that have none.
void report_conflicts(Report *report, uint32_t indent, LdsSiteList sites);

json_t *report_json_conflicts(Arena *arena, LdsSiteList sites);

#endif
