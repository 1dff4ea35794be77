// Chooses each kernel's code for a compiler that cannot load the plugin, here called the host: its
// own, its own rescheduled, or iglp's compile of its IR. No kernel gets worse than the host's own.
#ifndef IGLP_CHOOSE_CHOOSER_H
#define IGLP_CHOOSE_CHOOSER_H

#include "choose/candidate.h"

typedef struct Chooser {
  Arena *arena;
  Terms terms;
  const char *own_text;
  Candidate candidates[SOURCE_COUNT];
} Chooser;

// For a function with a matrix loop.
typedef struct Decision {
  const char *name;
  Source winner;
  const Rating *ratings[SOURCE_COUNT]; // NULL where there is no such candidate
  const char *refusals[SOURCE_COUNT];  // why it could not have won; else NULL
} Decision;

typedef struct Ruling {
  const char *text;
  bool uses[SOURCE_COUNT]; // whether some function has its code from there
  LIST(Decision) decisions;
  StringList warnings;
  StringList errors; // the unmet hints, where the options are strict
} Ruling;

// The strategy is `auto` unless the options name another, or a pipeline. They must be valid.
Chooser chooser_create(Arena *arena, Terms terms);

// Starts on the IR, if there is any, and returns. The host can make its own code meanwhile.
void chooser_take_ir(Chooser *chooser, const Input *ir);

// Takes the host's assembly, and waits for all candidates. False if it has no matrix loop.
bool chooser_take_assembly(Chooser *chooser, const Input *assembly);

// Ends all work, where the host has no assembly to give.
void chooser_stop(Chooser *chooser);

// Takes a candidate out, as when the host cannot assemble it.
void chooser_refuse(Chooser *chooser, Source source, const char *reason);

Ruling chooser_rule(const Chooser *chooser);

// "own", "rescheduled" or "compiled".
const char *source_name(Source source);

#endif
