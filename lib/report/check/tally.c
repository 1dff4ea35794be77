#include "report/check/tally.h"

#include <stdlib.h>

RuleCount *tally_find(RuleCounts counts, const Finding *finding) {
  for (uint32_t i = 0; i < counts.count; i++) {
    const Finding *first = counts.items[i].first;
    if (first->severity == finding->severity && first->source == finding->source &&
        strcmp(finding_rule(first), finding_rule(finding)) == 0)
      return &counts.items[i];
  }
  return NULL;
}

static int compare_counts(const void *first, const void *second) {
  const RuleCount *a = first, *b = second;
  if (a->first->severity != b->first->severity)
    return a->first->severity > b->first->severity ? -1 : 1;
  if (a->count != b->count)
    return a->count > b->count ? -1 : 1;
  int order = strcmp(finding_rule(a->first), finding_rule(b->first));
  return order ? order : (int)a->first->source - (int)b->first->source;
}

void tally_add_findings(Arena *arena, RuleCounts *counts, FindingList findings) {
  for (uint32_t i = 0; i < findings.count; i++) {
    RuleCount *count = tally_find(*counts, &findings.items[i]);
    if (count)
      count->count++;
    else
      APPEND(arena, counts, (RuleCount){&findings.items[i], 1, 0});
  }
}

void tally_sort(RuleCounts counts) {
  if (counts.count)
    qsort(counts.items, counts.count, sizeof(RuleCount), compare_counts);
}

void tally_print(Report *report, RuleCounts counts) {
  text_print(&report->text, "%s\n",
             report_styled(report, STYLE_FAINT, "  count  rule        severity  whose rule"));
  for (uint32_t i = 0; i < counts.count; i++) {
    const Finding *first = counts.items[i].first;
    const char *source = authority_name(first->source);
    text_print(&report->text, "%7u  %-11s %-*s%s\n", counts.items[i].count, finding_rule(first),
               source ? 10 : 0, severity_name(first->severity), source ? source : "");
  }
  text_print(&report->text, "\n");
}

json_t *tally_json(RuleCounts counts) {
  json_t *rules = json_array();
  for (uint32_t i = 0; i < counts.count; i++) {
    const Finding *first = counts.items[i].first;
    json_array_append_new(rules, json_pack("{ss ss ss? si}", "rule", finding_rule(first),
                                           "severity", severity_name(first->severity), "source",
                                           authority_name(first->source), "count",
                                           (int)counts.items[i].count));
  }
  return rules;
}
