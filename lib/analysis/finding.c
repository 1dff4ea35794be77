#include "analysis/finding.h"

#include "machine/hazards/rules.h"

#include <string.h>

const char *finding_kind_name(FindingKind kind) {
  static const char *const names[] = {
      [FINDING_HAZARD] = "hazard",
      [FINDING_WAIT] = "wait",
      [FINDING_DIFFERENCE] = "difference",
      [FINDING_UNMODELLED] = "unmodelled",
      [FINDING_EXCESS] = "excess",
      [FINDING_LATE] = "late",
      [FINDING_RACE] = "race",
      [FINDING_BARRIER] = "barrier",
      [FINDING_BOUNDS] = "bounds",
      [FINDING_ENDLESS] = "endless",
      [FINDING_UNREACHED] = "unreached",
  };
  return names[kind];
}

const char *finding_rule(const Finding *finding) {
  return finding->rule ? finding->rule : finding_kind_name(finding->kind);
}

bool finding_rule_exists(const char *name) {
  static const char *const others[] = {"C1", "C3", "C5", "C7", "C8", "E1"};
  for (uint32_t i = 0; i < hazard_rule_count; i++)
    if (strcmp(name, hazard_rules[i].id) == 0)
      return true;
  for (size_t i = 0; i < COUNT_OF(others); i++)
    if (strcmp(name, others[i]) == 0)
      return true;
  return strcmp(name, finding_kind_name(FINDING_UNMODELLED)) == 0;
}
