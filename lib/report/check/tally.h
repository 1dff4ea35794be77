// The findings of `check`, counted by rule.
#ifndef IGLP_REPORT_CHECK_TALLY_H
#define IGLP_REPORT_CHECK_TALLY_H

#include "report/finding.h"

typedef struct RuleCount {
  const Finding *first;
  uint32_t count;
  uint32_t shown; // by the report, so far
} RuleCount;

typedef LIST(RuleCount) RuleCounts;

// There is a count for each rule, severity and source.
void tally_add_findings(Arena *arena, RuleCounts *counts, FindingList findings);
// The errors first, and then the commonest.
void tally_sort(RuleCounts counts);
RuleCount *tally_find(RuleCounts counts, const Finding *finding);

void tally_print(Report *report, RuleCounts counts);
json_t *tally_json(RuleCounts counts);

#endif
