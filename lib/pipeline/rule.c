#include "pipeline/rule.h"

void plan_add_rule(Plan *plan, Rule rule) {
  APPEND(plan->arena, &plan->groups.items[plan->groups.count - 1].rules,
         COPY(plan->arena, Rule, &rule, 1));
}

bool rules_accept(const Trial *trial, uint32_t node) {
  const Group *group = &trial->plan->groups.items[trial->group];
  for (uint32_t i = 0; i < group->rules.count; i++)
    if (!group->rules.items[i]->accepts(group->rules.items[i], trial, node))
      return false;
  return !group->among || bitset_has(group->among, node);
}

bool node_matches(const Plan *plan, uint32_t node, uint32_t mask) {
  return opcode_matches(plan->region->instructions[node].opcode, mask, plan->as_llvm);
}

bool node_is_permute(const Plan *plan, uint32_t node) {
  const Opcode *opcode = plan->region->instructions[node].opcode;
  return opcode_is(plan->as_llvm ? opcode : opcode_principal(opcode), "V_PERM_B32");
}

static bool has_member_as_predecessor(const Rule *rule, const Trial *trial, uint32_t node,
                                      bool data_only) {
  const IndexList *members = &trial->members[rule->number];
  Neighbours above = trial->plan->region->dag.predecessors[node];
  for (uint32_t i = 0; i < members->count; i++)
    for (uint32_t k = 0; k < above.count; k++)
      if (above.edges[k].from == members->items[i] &&
          (!data_only || above.edges[k].kind == EDGE_DATA))
        return true;
  return !members->count;
}

bool rule_follows(const Rule *rule, const Trial *trial, uint32_t node) {
  return has_member_as_predecessor(rule, trial, node, false);
}

bool rule_uses(const Rule *rule, const Trial *trial, uint32_t node) {
  return has_member_as_predecessor(rule, trial, node, true);
}

bool rule_depends(const Rule *rule, const Trial *trial, uint32_t node) {
  const IndexList *members = &trial->members[rule->number];
  for (uint32_t i = 0; i < members->count; i++)
    if (reach_has(trial->reach, members->items[i], node))
      return true;
  return !members->count;
}

bool rule_feeds(const Rule *rule, const Trial *trial, uint32_t node) {
  return bitset_intersects(reach_descendants(trial->reach, node), rule->context,
                           trial->reach->words);
}

static void remember(const Trial *trial, uint32_t node) {
  Word **nodes = &trial->memory->nodes[trial->group];
  if (!*nodes)
    *nodes = bitset_create(trial->memory->arena, trial->reach->count);
  bitset_add(*nodes, node);
}

// Whether the group packs for `write`. LLVM also counts the writes of nodes that it only tried.
static bool packs_for(const Trial *trial, uint32_t write) {
  if (trial->memory)
    return bitset_has(trial->memory->nodes[trial->group], write);
  Neighbours above = trial->plan->region->dag.predecessors[write];
  for (uint32_t i = 0; i < above.count; i++)
    if (above.edges[i].from == trial->members[trial->group].items[0])
      return true;
  return false;
}

bool rule_packs(const Rule *rule, const Trial *trial, uint32_t node) {
  (void)rule;
  if (!node_is_permute(trial->plan, node))
    return false;
  bool empty = !trial->members[trial->group].count;
  bool accepted = false;
  Neighbours below = trial->plan->region->dag.successors[node];
  for (uint32_t i = 0; i < below.count; i++) {
    uint32_t write = below.edges[i].to;
    if (!node_matches(trial->plan, write, CLASS_DS_WRITE))
      continue;
    if (empty && trial->memory)
      remember(trial, write);
    accepted |= empty || packs_for(trial, write);
  }
  return accepted;
}

// LLVM freezes the permutes when it first finds any, and counts those joined by a trial edge.
static bool reloads_as_llvm(const IndexList *writes, const Trial *trial, uint32_t node) {
  Word *const *permutes = &trial->memory->nodes[trial->group];
  for (uint32_t i = 0, count = *permutes ? 0 : writes->count; i < count; i++) {
    Neighbours above = trial->plan->region->dag.predecessors[writes->items[i]];
    const IndexList *tried = &trial->memory->predecessors[writes->items[i]];
    for (uint32_t k = 0; k < above.count + tried->count; k++) {
      uint32_t from = k < above.count ? above.edges[k].from : tried->items[k - above.count];
      if (node_is_permute(trial->plan, from))
        remember(trial, from);
    }
  }
  return *permutes &&
         bitset_intersects(reach_ancestors(trial->reach, node), *permutes, trial->reach->words);
}

bool rule_reloads(const Rule *rule, const Trial *trial, uint32_t node) {
  const IndexList *writes = &trial->members[rule->number];
  if (writes->count && trial->memory)
    return reloads_as_llvm(writes, trial, node);
  for (uint32_t i = 0; i < writes->count; i++) {
    Neighbours above = trial->plan->region->dag.predecessors[writes->items[i]];
    for (uint32_t k = 0; k < above.count; k++)
      if (reach_has(trial->reach, above.edges[k].from, node) &&
          node_is_permute(trial->plan, above.edges[k].from))
        return true;
  }
  return !writes->count;
}

static uint32_t first_operand_bits(const Trial *trial, uint32_t node) {
  const Instruction *instruction = &trial->plan->region->instructions[node];
  return instruction->operand_count ? 32U * instruction->operands[0].count : 0;
}

bool rule_fits_bits(const Rule *rule, const Trial *trial, uint32_t node) {
  const IndexList *members = &trial->members[trial->group];
  uint32_t bits = first_operand_bits(trial, node);
  for (uint32_t i = 0; i < members->count; i++)
    bits += first_operand_bits(trial, members->items[i]);
  return !members->count || bits <= rule->number;
}
