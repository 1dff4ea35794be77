// What is asked of one region: pipelines of groups, and masked barriers.
#ifndef IGLP_PIPELINE_PLAN_H
#define IGLP_PIPELINE_PLAN_H

#include "dag/region.h"

typedef struct Rule Rule;

typedef struct Group {
  uint32_t mask;
  uint32_t capacity; // NONE for no limit
  int32_t sync_id;
  uint32_t candidates_end; // only nodes above this position are candidates
  LIST(const Rule *) rules;
  uint32_t wish; // the one that asked for it
} Group;

typedef enum WishKind { WISH_BARRIER, WISH_GROUPS, WISH_STRATEGY, WISH_PIPELINE } WishKind;

// One thing that the user asked for, and that gets one verdict: a sched_barrier, the group
// barriers of one sync id, a strategy, or one pipeline of a text.
typedef struct Wish {
  WishKind kind;
  const char *subject; // such as "iglp_opt(1)"
  Location location;
  const Hint *hint;     // the first behind it, or NULL
  const char *declined; // why it orders nothing, or NULL
} Wish;

typedef struct Plan {
  Arena *arena;
  const Region *region;
  bool as_llvm;       // classes, strategies and the order of sync ids are LLVM 22's
  LIST(Group) groups; // those of one sync id are in issue order
  LIST(Wish) wishes;
} Plan;

Plan *plan_create(Arena *arena, const Region *region, bool as_llvm);

// Adds the region's sched_barrier and sched_group_barrier hints.
void plan_add_barriers(Plan *plan);

// Adds a wish that orders nothing, so that it gets its verdict.
void plan_decline(Plan *plan, WishKind kind, const char *subject, Location location,
                  const char *reason);

#endif
