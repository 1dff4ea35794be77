// The findings that a build already knows of: a report of `iglp check --format json`.
#ifndef IGLP_LOAD_BASELINE_H
#define IGLP_LOAD_BASELINE_H

#include "analysis/finding.h"
#include "support/names.h"

typedef struct Baseline {
  Names left; // how many of each finding have not been matched
} Baseline;

// NULL after an error.
Baseline *baseline_read(Arena *arena, const char *path, const char *text, size_t length,
                        Diagnostics *diagnostics);

// For each finding of the function, whether the baseline has it. Each of its entries matches once.
bool *baseline_match(Arena *arena, Baseline *baseline, const char *function, FindingList findings);

#endif
