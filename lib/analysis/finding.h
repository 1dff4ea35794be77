// What the checker and the executor of final code report.
#ifndef IGLP_ANALYSIS_FINDING_H
#define IGLP_ANALYSIS_FINDING_H

#include "isa/instruction.h"
#include "machine/hazards/authority.h"
#include "support/diagnostics.h"

typedef enum FindingKind {
  FINDING_HAZARD,
  FINDING_WAIT,
  FINDING_DIFFERENCE, // from the code that it should be equivalent to
  FINDING_UNMODELLED,
  FINDING_EXCESS, // a nop or a wait that is stronger than needed
  // These take a run.
  FINDING_LATE, // a result is used before a wait has forced it
  FINDING_RACE,
  FINDING_BARRIER,
  FINDING_BOUNDS,
  FINDING_ENDLESS,
  FINDING_UNREACHED, // the run did too little to show anything
} FindingKind;

typedef struct Finding {
  FindingKind kind;
  Severity severity; // only an error means that the code is wrong
  const char *rule;  // its id in docs/hazards.md, or NULL
  const Instruction *instruction;
  const Instruction *producer; // the earlier instruction behind it, or NULL
  const char *message;
  const char *mend; // NULL if there is none to offer
  Authority source; // whose rule it is
} Finding;

typedef LIST(Finding) FindingList;

// Such as "hazard".
const char *finding_kind_name(FindingKind kind);

// Its rule, or if it has none, its kind.
const char *finding_rule(const Finding *finding);

// Whether finding_rule can give this for an error or a warning of `check`.
bool finding_rule_exists(const char *name);

#endif
