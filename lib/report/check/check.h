// The report of `iglp check`.
#ifndef IGLP_REPORT_CHECK_CHECK_H
#define IGLP_REPORT_CHECK_CHECK_H

#include "analysis/check.h"
#include "report/finding.h"
#include "verify/equivalence.h"

typedef struct CheckedFunction {
  const Function *function;
  FindingList findings;
  DifferenceList differences; // each is an error
} CheckedFunction;

typedef struct Checkup {
  const char *input, *cpu;
  const char *against; // the file that the input was compared with, or NULL
  LIST(CheckedFunction) functions;
  uint32_t ignored, known; // the findings that --ignore and --baseline have taken out
  bool lists_all;
} Checkup;

uint32_t checkup_count(const Checkup *checkup, Severity severity);

// In the report's format.
void report_check(Report *report, const Checkup *checkup);

#endif
