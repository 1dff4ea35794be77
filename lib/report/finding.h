// A finding in text and in JSON.
#ifndef IGLP_REPORT_FINDING_H
#define IGLP_REPORT_FINDING_H

#include "analysis/finding.h"
#include "program/function.h"
#include "report/json.h"

// Safe for a terminal, and followed by its source if that is known.
const char *report_describe(Arena *arena, const Instruction *instruction);

// A line of a listing. Does nothing for NULL.
void report_instruction(Report *report, const Instruction *instruction);
void report_finding(Report *report, const Function *function, const Finding *finding);

json_t *report_json_instruction(Arena *arena, const Instruction *instruction);
json_t *report_json_finding(Arena *arena, const Finding *finding);

#endif
