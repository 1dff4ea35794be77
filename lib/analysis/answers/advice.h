// Changes that an author could make to the hot loop, each tried on the model.
#ifndef IGLP_ANALYSIS_ANSWERS_ADVICE_H
#define IGLP_ANALYSIS_ANSWERS_ADVICE_H

#include "analysis/analyze.h"
#include "program/edit.h"

enum { ADVICE_MOST_CHANGES = 3 };

typedef struct Change {
  const char *name; // such as "one more wave"
  const char *how;  // what it takes
  int32_t clocks;   // for the work of one of today's trips
} Change;

typedef struct Advice {
  const Stretch *loop;
  LIST(Change) changes; // those that gain most, the best first
  bool lacks_auto;      // it would have taken too long
} Advice;

// For final code. Tries all but `auto`, which is the caller's to run. NULL if it has no hot loop.
Advice *advice_find(Arena *arena, const Analysis *analysis);

// `other` is the same function, compiled under `auto`.
void advice_add_compiled(Arena *arena, Advice *advice, const Analysis *analysis,
                         const Analysis *other);

// `script` is what `auto` makes of the same code, as `function` has it.
void advice_add_rewritten(Arena *arena, Advice *advice, const Analysis *analysis,
                          const Function *function, const EditScript *script, const char *how);

#endif
