// What is asked of one region: pipelines of groups, and masked barriers.
#ifndef IGLP_GROUPS_PLAN_H
#define IGLP_GROUPS_PLAN_H

#include "dag/region.h"
#include "machine/kind.h"

// Every class. On a machine with classes of its own, it also takes the instructions that have none.
#define MASK_ANY (1U << 31 | (2U * CLASS_LDS_DMA - 1))

typedef struct Rule Rule;

typedef struct Group {
  uint32_t mask;
  uint32_t capacity; // NONE for no limit
  int32_t sync_id;
  uint32_t candidates_end; // only nodes above this position are candidates
  uint32_t hint_position;  // of its group barrier; NONE if it has none
  const Word *among;       // only these nodes may join; NULL for any
  LIST(const Rule *) rules;
  // There are many more such groups than nodes, so a solver may choose the pace of filling them.
  bool paced;
  bool may_stay_short; // a rule limits its size, so empty slots are no miss
  uint32_t constraint; // the one that asked for it
} Group;

typedef enum ConstraintKind {
  CONSTRAINT_BARRIER,
  CONSTRAINT_GROUPS,
  CONSTRAINT_STRATEGY,
  CONSTRAINT_PIPELINE
} ConstraintKind;

// One thing that the user asked for, and that gets one verdict: a sched_barrier, the group
// barriers of one sync id, a strategy, or one pipeline of a text.
typedef struct Constraint {
  ConstraintKind kind;
  const char *subject; // such as "iglp_opt(1)"
  Location location;
  const Hint *hint;     // the first behind it, or NULL
  const char *declined; // why it orders nothing, or NULL
} Constraint;

typedef struct Plan {
  Arena *arena;
  const Region *region;
  const Machine *machine; // or NULL
  bool as_llvm;           // classes, strategies and the order of sync ids are LLVM 22's
  LIST(Group) groups;     // those of one sync id are in issue order
  LIST(Constraint) constraints;
} Plan;

static inline bool plan_has_machine_classes(const Plan *plan) {
  return plan->machine && plan->machine->kind->has_own_classes;
}

Plan *plan_create(Arena *arena, const Region *region, bool as_llvm);

// Starts a constraint, to which the groups appended next belong.
void plan_add_constraint(Plan *plan, Constraint constraint);

// Appends a group that may take nodes from the whole region. The pointer holds until the next one.
Group *plan_append(Plan *plan, int32_t sync_id, uint32_t mask, uint32_t capacity);

// The nodes that match `mask`, and how many they are.
Word *plan_matching(Arena *arena, const Plan *plan, uint32_t mask);
uint32_t plan_count(const Plan *plan, uint32_t mask);

// Adds the region's sched_barrier and sched_group_barrier hints.
void plan_add_barriers(Plan *plan);

// Adds a constraint that orders nothing, so that it gets its verdict.
void plan_decline(Plan *plan, ConstraintKind kind, const char *subject, Location location,
                  const char *reason);

// A mask in the words of the pipeline language, such as "ds_read|mfma".
const char *mask_describe(Arena *arena, uint32_t mask);
// The class of that name, or 0.
uint32_t mask_from_name(const char *name);

// Where the region begins in its source, for a constraint that no hint made.
Location plan_location(const Plan *plan);

#endif
