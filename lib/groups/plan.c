#include "groups/plan.h"

#include "support/text.h"

// In the order of their bits.
static const char *const class_names[] = {"alu",     "valu",      "salu",       "mfma",
                                          "vmem",    "vmem_read", "vmem_write", "ds",
                                          "ds_read", "ds_write",  "trans",      "lds_dma"};

const char *mask_describe(Arena *arena, uint32_t mask) {
  if (mask == MASK_ANY)
    return "any";
  Text text = {.arena = arena};
  for (uint32_t bit = 0; bit < COUNT_OF(class_names); bit++)
    if (mask >> bit & 1)
      text_print(&text, "%s%s", text.length ? "|" : "", class_names[bit]);
  if (!text.length)
    text_print(&text, "mask 0x%x", mask);
  return text_string(&text);
}

uint32_t mask_from_name(const char *name) {
  for (uint32_t bit = 0; bit < COUNT_OF(class_names); bit++)
    if (strcmp(name, class_names[bit]) == 0)
      return 1U << bit;
  return 0;
}

Plan *plan_create(Arena *arena, const Region *region, bool as_llvm) {
  Plan *plan = NEW(arena, Plan, 1);
  *plan = (Plan){.arena = arena, .region = region, .as_llvm = as_llvm};
  return plan;
}

void plan_add_constraint(Plan *plan, Constraint constraint) {
  APPEND(plan->arena, &plan->constraints, constraint);
}

Group *plan_append(Plan *plan, int32_t sync_id, uint32_t mask, uint32_t capacity) {
  APPEND(plan->arena, &plan->groups,
         (Group){.mask = mask,
                 .capacity = capacity,
                 .sync_id = sync_id,
                 .candidates_end = plan->region->count,
                 .hint_position = NONE,
                 .constraint = plan->constraints.count - 1});
  return &plan->groups.items[plan->groups.count - 1];
}

Word *plan_matching(Arena *arena, const Plan *plan, uint32_t mask) {
  Word *nodes = bitset_create(arena, plan->region->count);
  for (uint32_t node = 0; node < plan->region->count; node++)
    if ((mask == MASK_ANY && plan_has_machine_classes(plan)) ||
        opcode_matches(plan->region->instructions[node].opcode, mask, plan->as_llvm))
      bitset_add(nodes, node);
  return nodes;
}

uint32_t plan_count(const Plan *plan, uint32_t mask) {
  return bitset_count(plan_matching(plan->arena, plan, mask), bitset_words(plan->region->count));
}

static uint32_t constraint_of_sync_id(Plan *plan, const Hint *hint) {
  for (uint32_t i = plan->constraints.count; i--;)
    if (plan->constraints.items[i].kind == CONSTRAINT_GROUPS &&
        !plan->constraints.items[i].declined &&
        plan->constraints.items[i].hint->sync_id == hint->sync_id)
      return i;
  const char *subject = arena_format(plan->arena, "sched_group_barrier sync id %d", hint->sync_id);
  plan_add_constraint(plan, (Constraint){CONSTRAINT_GROUPS, subject, hint->location, hint, NULL});
  return plan->constraints.count - 1;
}

static void add_group_barrier(Plan *plan, const Hint *hint) {
  uint32_t constraint = constraint_of_sync_id(plan, hint);
  // LLVM takes a size of -1 for 0, and lower ones for no limit.
  uint32_t capacity = hint->size < -1 ? NONE : (uint32_t)MAXIMUM(hint->size, 0);
  Group *group = plan_append(plan, hint->sync_id, hint->mask, capacity);
  group->candidates_end = group->hint_position = hint->position;
  group->constraint = constraint;
}

void plan_add_barriers(Plan *plan) {
  for (uint32_t i = 0; i < plan->region->hints.count; i++) {
    const Hint *hint = &plan->region->hints.items[i];
    if (hint->kind == HINT_GROUP)
      add_group_barrier(plan, hint);
    if (hint->kind == HINT_BARRIER) {
      const char *subject = arena_format(plan->arena, "sched_barrier(0x%x)", hint->mask);
      plan_add_constraint(plan,
                          (Constraint){CONSTRAINT_BARRIER, subject, hint->location, hint, NULL});
    }
  }
}

void plan_decline(Plan *plan, ConstraintKind kind, const char *subject, Location location,
                  const char *reason) {
  plan_add_constraint(plan, (Constraint){kind, subject, location, NULL, reason});
}

Location plan_location(const Plan *plan) {
  for (uint32_t node = 0; node < plan->region->count; node++)
    if (plan->region->instructions[node].location.line)
      return plan->region->instructions[node].location;
  return (Location){0};
}
