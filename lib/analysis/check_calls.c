// Checks functions together with their callees, and gives each finding to the function that holds
// its instruction.
#include "analysis/check.h"

#include "program/calls.h"
#include "support/names.h"

typedef struct Gatherer {
  Arena *arena, *scratch;
  FindingList *findings;
  Names indices; // of the functions, by address
  Names seen;    // a callee has a copy at each call, and is checked alone too
} Gatherer;

static const Home *home_of(const Followed *followed, const Instruction *instruction) {
  return &followed->homes[instruction - followed->function->instructions.items];
}

static const char *identity_of(const Gatherer *gatherer, const Finding *finding) {
  return arena_format(gatherer->scratch, "%p %s %d", (const void *)finding->instruction,
                      finding_rule(finding), finding->severity);
}

static void add_followed(Gatherer *gatherer, const Followed *followed, uint32_t own,
                         Finding finding) {
  if (!finding.instruction) {
    APPEND(gatherer->arena, &gatherer->findings[own], finding);
    return;
  }
  const Home *home = home_of(followed, finding.instruction);
  // What one caller does not need, another may.
  if (finding.kind == FINDING_EXCESS && home->is_copy)
    return;
  finding.instruction = home->instruction;
  if (finding.producer) {
    const Home *other = home_of(followed, finding.producer);
    finding.producer = other->instruction;
    if (other->function != home->function)
      finding.message = arena_format(gatherer->arena, "%s, across a call", finding.message);
  }
  const char *address = arena_format(gatherer->scratch, "%p", (const void *)home->function);
  uint32_t index = names_find(&gatherer->indices, address);
  const char *identity = identity_of(gatherer, &finding);
  if (names_find(&gatherer->seen, identity) == NONE)
    APPEND(gatherer->arena, &gatherer->findings[index], finding);
  names_set(&gatherer->seen, identity, index);
}

FindingList *check_with_calls(Arena *arena, const Machine *machine, FunctionList functions,
                              const bool *selected, uint32_t options) {
  Arena *scratch = arena_scratch(arena);
  Gatherer gatherer = {arena, scratch, NEW(arena, FindingList, functions.count),
                       .indices.arena = scratch, .seen.arena = scratch};
  for (uint32_t i = 0; i < functions.count; i++)
    names_set(&gatherer.indices, arena_format(scratch, "%p", (void *)functions.items[i]), i);
  Followed *followed = NEW(scratch, Followed, functions.count);
  for (uint32_t i = 0; i < functions.count; i++) {
    if (!selected[i])
      continue;
    followed[i] = calls_follow(scratch, functions.items[i]);
    if (!followed[i].homes)
      gatherer.findings[i] = check_function(arena, machine, functions.items[i], options);
    for (uint32_t k = 0; k < gatherer.findings[i].count; k++)
      names_set(&gatherer.seen, identity_of(&gatherer, &gatherer.findings[i].items[k]), i);
  }
  for (uint32_t i = 0; i < functions.count; i++) {
    if (!followed[i].homes)
      continue;
    FindingList found = check_function(arena, machine, followed[i].function, options);
    for (uint32_t k = 0; k < found.count; k++)
      add_followed(&gatherer, &followed[i], i, found.items[k]);
  }
  arena_destroy(scratch);
  return gatherer.findings;
}
