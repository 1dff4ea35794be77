#include "report/check/check.h"

#include "report/check/tally.h"
#include "report/name.h"

// A report with more findings than the first of these starts with their counts. With more than the
// second, it lists only examples of each rule, the errors first.
enum { MOST_UNCOUNTED = 5, MOST_LISTED = 20, EXAMPLES = 3 };

uint32_t checkup_count(const Checkup *checkup, Severity severity) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < checkup->functions.count; i++)
    count += findings_count(checkup->functions.items[i].findings, severity) +
             (severity == SEVERITY_ERROR ? checkup->functions.items[i].differences.count : 0);
  return count;
}

typedef enum Equivalence {
  EQUIVALENCE_PROVED,
  EQUIVALENCE_REFUTED,
  EQUIVALENCE_NOT_PROVED
} Equivalence;

static const struct {
  const char *name, *phrase;
} equivalences[] = {
    [EQUIVALENCE_PROVED] = {"equivalent", "equivalent to"},
    [EQUIVALENCE_REFUTED] = {"different", "differs from"},
    [EQUIVALENCE_NOT_PROVED] = {"not proved", "not proved to match"},
};

// The proof counts on the new code's waits and nops, so any error makes it fail.
static Equivalence equivalence_of(const Checkup *checkup) {
  for (uint32_t i = 0; i < checkup->functions.count; i++)
    for (uint32_t k = 0; k < checkup->functions.items[i].differences.count; k++)
      if (checkup->functions.items[i].differences.items[k].is_proved)
        return EQUIVALENCE_REFUTED;
  return checkup_count(checkup, SEVERITY_ERROR) ? EQUIVALENCE_NOT_PROVED : EQUIVALENCE_PROVED;
}

static Finding as_finding(const Difference *difference) {
  return (Finding){.kind = FINDING_DIFFERENCE,
                   .severity = SEVERITY_ERROR,
                   .instruction = difference->instruction,
                   .message = difference->message};
}

static void print_difference(Report *report, const Checkup *checkup, const Function *function,
                             const Difference *difference) {
  Arena *arena = report->text.arena;
  Finding finding = as_finding(difference);
  finding.rule = difference->is_proved ? NULL : equivalences[EQUIVALENCE_NOT_PROVED].name;
  if (difference->function != NONE || difference->lost)
    report_finding(report, function, &finding);
  else
    text_print(&report->text, "%s: %s: %s%s\n", report_printable(arena, checkup->input),
               report_styled(report, STYLE_BAD, severity_name(SEVERITY_ERROR)),
               report_printable(arena, finding.message),
               finding.rule ? arena_format(arena, " [%s]", finding.rule) : "");
}

static void print_summary(Report *report, const Checkup *checkup) {
  Arena *arena = report->text.arena;
  uint32_t instructions = 0, errors = checkup_count(checkup, SEVERITY_ERROR);
  for (uint32_t i = 0; i < checkup->functions.count; i++)
    instructions += checkup->functions.items[i].function->instructions.count;
  Text counts = {.arena = arena};
  text_print(&counts, "%s",
             errors ? arena_format(arena, "%u error%s", errors, plural(errors)) : "no errors");
  for (int severity = SEVERITY_WARNING; severity >= SEVERITY_NOTE; severity--) {
    uint32_t count = checkup_count(checkup, (Severity)severity);
    if (count)
      text_print(&counts, ", %u %s%s", count, severity_name((Severity)severity), plural(count));
  }
  text_print(&report->text, "%s: %s in %u instruction%s of %u function%s, for %s",
             report_printable(arena, checkup->input),
             report_styled(report, errors ? STYLE_BAD : STYLE_GOOD, text_string(&counts)),
             instructions, plural(instructions), checkup->functions.count,
             plural(checkup->functions.count), checkup->cpu);
  if (checkup->against)
    text_print(&report->text, "; %s %s", equivalences[equivalence_of(checkup)].phrase,
               report_printable(arena, checkup->against));
  if (checkup->ignored)
    text_print(&report->text, "; %u ignored", checkup->ignored);
  if (checkup->known)
    text_print(&report->text, "; %u in the baseline", checkup->known);
  text_print(&report->text, "\n");
}

// Returns how many it left out.
static uint32_t print_examples(Report *report, const Checkup *checkup, RuleCounts counts,
                               Severity severity) {
  uint32_t left_out = 0;
  for (uint32_t i = 0; i < checkup->functions.count; i++) {
    const CheckedFunction *checked = &checkup->functions.items[i];
    for (uint32_t k = 0; k < checked->findings.count; k++) {
      const Finding *finding = &checked->findings.items[k];
      if (finding->severity != severity)
        continue;
      if (finding->kind == FINDING_EXCESS || tally_find(counts, finding)->shown++ < EXAMPLES)
        report_finding(report, checked->function, finding);
      else
        left_out++;
    }
  }
  return left_out;
}

static void print_findings(Report *report, const Checkup *checkup, RuleCounts counts) {
  uint32_t total = checkup_count(checkup, SEVERITY_WARNING), left_out = 0;
  for (uint32_t i = 0; i < checkup->functions.count; i++)
    total += findings_count(checkup->functions.items[i].findings, SEVERITY_ERROR);
  if (total > MOST_UNCOUNTED)
    tally_print(report, counts);
  bool lists_all = checkup->lists_all || total <= MOST_LISTED;
  for (int severity = SEVERITY_ERROR; !lists_all && severity >= SEVERITY_NOTE; severity--)
    left_out += print_examples(report, checkup, counts, (Severity)severity);
  for (uint32_t i = 0; i < checkup->functions.count; i++) {
    const CheckedFunction *checked = &checkup->functions.items[i];
    for (uint32_t k = 0; lists_all && k < checked->findings.count; k++)
      report_finding(report, checked->function, &checked->findings.items[k]);
    for (uint32_t k = 0; k < checked->differences.count; k++)
      print_difference(report, checkup, checked->function, &checked->differences.items[k]);
  }
  if (left_out)
    text_print(&report->text, "%u more of the same rules; --all lists them\n", left_out);
}

static json_t *pack_function(Arena *arena, const CheckedFunction *checked) {
  json_t *findings = json_array();
  for (uint32_t i = 0; i < checked->findings.count; i++)
    json_array_append_new(findings, report_json_finding(arena, &checked->findings.items[i]));
  for (uint32_t i = 0; i < checked->differences.count; i++) {
    Finding finding = as_finding(&checked->differences.items[i]);
    json_t *packed = report_json_finding(arena, &finding);
    json_object_set_new(packed, "proved", json_boolean(checked->differences.items[i].is_proved));
    json_array_append_new(findings, packed);
  }
  return json_pack(
      "{so so so}", "name", report_json_string(arena, checked->function->name), "short_name",
      report_json_string(arena, name_short(arena, checked->function->name)), "findings", findings);
}

void report_check(Report *report, const Checkup *checkup) {
  Arena *arena = report->text.arena;
  const CheckedFunction *functions = checkup->functions.items;
  RuleCounts counts = {0};
  for (uint32_t i = 0; i < checkup->functions.count; i++)
    tally_add_findings(arena, &counts, functions[i].findings);
  tally_sort(counts);
  if (report->format == FORMAT_JSON) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < checkup->functions.count; i++)
      json_array_append_new(array, pack_function(arena, &functions[i]));
    report_json(report,
                json_pack("{ss ss* so si si so}", "cpu", checkup->cpu, "comparison",
                          checkup->against ? equivalences[equivalence_of(checkup)].name : NULL,
                          "rules", tally_json(counts), "ignored", (int)checkup->ignored,
                          "in_baseline", (int)checkup->known, "functions", array));
    return;
  }
  print_findings(report, checkup, counts);
  print_summary(report, checkup);
}
