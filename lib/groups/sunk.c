#include "groups/sunk.h"

// What one sync id asks of one mask.
typedef struct Claim {
  uint32_t constraint, mask;
  IndexList groups;
  uint64_t slots;
  uint32_t end; // the position of its last hint
} Claim;

typedef LIST(Claim) ClaimList;

static uint32_t slots_of(const Group *group) {
  return group->capacity == NONE ? 1 : group->capacity;
}

static ClaimList find_claims(Arena *arena, const Plan *plan) {
  ClaimList claims = {0};
  for (uint32_t i = 0; i < plan->groups.count; i++) {
    const Group *group = &plan->groups.items[i];
    uint32_t k = 0;
    while (k < claims.count &&
           (claims.items[k].constraint != group->constraint || claims.items[k].mask != group->mask))
      k++;
    if (k == claims.count)
      APPEND(arena, &claims, (Claim){.constraint = group->constraint, .mask = group->mask});
    APPEND(arena, &claims.items[k].groups, i);
    claims.items[k].slots += slots_of(group);
    claims.items[k].end = group->hint_position;
  }
  return claims;
}

// How many of the nodes a claim may have. Those between its hints and the later ones of another
// sync id were written for that one.
static uint32_t count_allowed(ClaimList claims, const Claim *claim, IndexList nodes) {
  uint32_t above = 0;
  while (above < nodes.count && nodes.items[above] < claim->end)
    above++;
  uint64_t reserved = 0;
  for (const Claim *other = claims.items; other < claims.items + claims.count; other++)
    if (above < nodes.count && other->constraint != claim->constraint &&
        other->mask & claim->mask && other->end > nodes.items[above])
      reserved += other->slots;
  return nodes.count - (uint32_t)MINIMUM(reserved, nodes.count - above);
}

static void admit(Plan *plan, ClaimList claims, const Claim *claim) {
  Arena *scratch = arena_scratch(plan->arena);
  const Word *matching = plan_matching(scratch, plan, claim->mask);
  IndexList nodes = {0};
  FOR_EACH_BIT (node, matching, bitset_words(plan->region->count))
    APPEND(scratch, &nodes, node);
  uint32_t allowed = count_allowed(claims, claim, nodes), needed = 0;
  for (uint32_t i = 0; nodes.count && i < claim->groups.count; i++) {
    Group *group = &plan->groups.items[claim->groups.items[i]];
    needed += MINIMUM(slots_of(group), allowed - needed);
    if (needed)
      group->candidates_end = MAXIMUM(group->candidates_end, nodes.items[needed - 1] + 1);
  }
  arena_destroy(scratch);
}

void sunk_admit(Plan *plan) {
  Arena *scratch = arena_scratch(plan->arena);
  ClaimList claims = find_claims(scratch, plan);
  for (uint32_t i = 0; i < claims.count; i++)
    admit(plan, claims, &claims.items[i]);
  arena_destroy(scratch);
}

StringList sunk_describe(Arena *arena, const Plan *plan, const IndexList *members) {
  uint32_t *counts = NEW(arena, uint32_t, plan->constraints.count);
  for (uint32_t i = 0; i < plan->groups.count; i++)
    for (uint32_t k = 0; k < members[i].count; k++)
      counts[plan->groups.items[i].constraint] +=
          members[i].items[k] >= plan->groups.items[i].hint_position;
  StringList notes = {0};
  for (uint32_t i = 0; i < plan->constraints.count; i++)
    if (counts[i])
      APPEND(arena, &notes,
             arena_format(arena,
                          "%s fills %u slot%s from below its hints, since too few candidates "
                          "stand above them",
                          plan->constraints.items[i].subject, counts[i], counts[i] > 1 ? "s" : ""));
  return notes;
}
