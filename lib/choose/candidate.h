// One version of a file's code, made and rated in a process of its own, which may crash.
#ifndef IGLP_CHOOSE_CANDIDATE_H
#define IGLP_CHOOSE_CANDIDATE_H

#include "choose/merge.h"
#include "choose/rating.h"
#include "driver/request.h"
#include "load/input.h"
#include "support/child.h"

// What all candidates of a file are made with.
typedef struct Terms {
  const char *cpu;
  Options options;
  const char *function; // the only one to work on; NULL for all
  StringList flags;     // for codegen_configure
} Terms;

typedef struct RatedFunction {
  const char *name;
  Rating rating;
} RatedFunction;

typedef struct Candidate {
  Child child;         // its id is 0 unless it is at work
  const char *failure; // why there is no text; NULL if there is one, or none was asked for
  const char *text;
  LIST(RatedFunction) functions;
  Names names;         // of those
  StringList warnings; // iglp's own
  StringList unmet;    // the verdicts on hints that it does not meet
} Candidate;

// `input` is the IR for SOURCE_COMPILED, and otherwise the host compiler's assembly.
void candidate_start(Arena *arena, Candidate *candidate, Source source, const Terms *terms,
                     const Input *input);

// These do nothing unless it is at work.
void candidate_wait(Arena *arena, Candidate *candidate);
void candidate_stop(Arena *arena, Candidate *candidate);

// NULL if it lacks the function.
const Rating *candidate_rating(const Candidate *candidate, const char *name);

#endif
