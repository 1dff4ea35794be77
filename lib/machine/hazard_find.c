// Matches an instruction against the accesses that the rules still guard.
#include "machine/hazard_state.h"

typedef struct Search {
  const HazardState *state;
  const Instruction *consumer;
  const OpcodeFacts *facts;
  uint32_t position;
  Hazards *found;
} Search;

static bool overlaps(const Exposure *exposure, const Operand *operand) {
  return operand->cell < exposure->cell + exposure->count &&
         exposure->cell < operand->cell + operand->count;
}

// Rule R3: another source, and not this one, was written after EXEC was, with at most two VALU
// instructions between the writes and four after the later.
static bool straddles(const Search *search, const Exposure *earlier, const Operand *source,
                      RuleSet rule) {
  bool found = false;
  for (uint32_t i = search->state->oldest; i < search->state->open.count; i++) {
    const Exposure *later = &search->state->open.items[i];
    if (!(later->rules & rule) || later->marked & rule)
      continue;
    if (overlaps(later, source))
      return false;
    bool near = later->since - earlier->since <= 3 && search->position - later->since <= 4;
    for (uint32_t k = 0; near && k < search->consumer->operand_count; k++) {
      const Operand *operand = &search->consumer->operands[k];
      found |= operand->flags & OPERAND_READ && overlaps(later, operand);
    }
  }
  return found;
}

static bool related(const Search *search, uint32_t number, const Exposure *exposure,
                    const Operand *operand) {
  bool same = exposure->fate == FATE_WHOLE && operand->cell == exposure->cell &&
              operand->count == exposure->count;
  enum { HARDWARE_REGISTER_ID = 63 };
  const Instruction *producer = exposure->producer;
  switch (search->state->rules[number]->relation) {
  case RELATION_SAME:
    return same;
  case RELATION_PARTIAL:
    return !same;
  case RELATION_SAME_OPCODE:
    return producer->opcode == search->consumer->opcode;
  case RELATION_OTHER_OPCODE:
    return producer->opcode != search->consumer->opcode;
  case RELATION_STRADDLE:
    return straddles(search, exposure, operand, (RuleSet)1 << number);
  case RELATION_HARDWARE_REGISTER:
    return !((hazard_immediate(producer) ^ hazard_immediate(search->consumer)) &
             HARDWARE_REGISTER_ID);
  default:
    return true;
  }
}

static void record(Hazards *found, Hazard hazard) {
  if (hazard.cure) {
    hazard.cure |= found->dependency.cure;
    found->dependency = hazard;
    return;
  }
  Hazard *worst = hazard.cautious ? &found->cautious : &found->padding;
  if (hazard.required - hazard.present > worst->required - worst->present)
    *worst = hazard;
}

static void try_rules(const Search *search, const Exposure *exposure, RuleSet rules,
                      const Operand *operand) {
  uint32_t present = search->position - exposure->since;
  for (; rules; rules &= rules - 1) {
    uint32_t number = (uint32_t)__builtin_ctzll(rules);
    uint32_t required = search->state->distance[exposure->variant][number];
    const HazardRule *rule = search->state->rules[number];
    if (present >= required || (rule->armed_by && !(exposure->marked >> number & 1)) ||
        !related(search, number, exposure, operand))
      continue;
    bool unending = required == HAZARD_UNENDING;
    record(search->found,
           (Hazard){rule, exposure->producer, unending ? 0 : present, unending ? 1 : required,
                    rule->cure, rule->cautious || exposure->fate == FATE_OVERWRITTEN});
  }
}

static void try_operands(const Search *search, const Exposure *exposure, RuleSet rules) {
  const Instruction *consumer = search->consumer;
  const RuleSet *consumed_in = search->state->consumed_in;
  for (uint32_t i = 0; i < consumer->operand_count; i++) {
    const Operand *operand = &consumer->operands[i];
    if (!operand->count || !overlaps(exposure, operand))
      continue;
    RuleSet roles = operand->flags & OPERAND_WRITE ? consumed_in[ROLE_RESULT] : 0;
    if (operand->flags & OPERAND_READ)
      roles |= consumed_in[hazard_read_role(search->facts->cast, consumer, i)];
    try_rules(search, exposure, rules & roles, operand);
  }
}

static void try_exposures(const Search *search) {
  const HazardState *state = search->state;
  Word signature = 0;
  for (uint32_t i = 0; i < search->consumer->operand_count; i++)
    if (search->consumer->operands[i].count)
      signature |= signature_of(&search->consumer->operands[i]);
  for (uint32_t i = state->oldest; i < state->open.count; i++) {
    const Exposure *exposure = &state->open.items[i];
    RuleSet rules = exposure->rules & search->facts->consumes;
    if (rules & state->whole_consumer)
      try_rules(search, exposure, rules & state->whole_consumer, &(Operand){0});
    if (rules && exposure->signature & signature)
      try_operands(search, exposure, rules);
  }
}

static void find(const HazardState *state, const Instruction *instruction, bool behind_wait,
                 Hazards *found) {
  const OpcodeFacts *facts = &state->facts[instruction->opcode->index];
  uint32_t actors = facts->cast.actors;
  if (facts->consumes && state->oldest < state->open.count)
    try_exposures(&(Search){state, instruction, facts,
                            state->position + (behind_wait && !state->by_vector), found});
  if (state->replay.actors & actors && !behind_wait) {
    const Instruction *member = replay_conflict(&state->replay, instruction, actors);
    bool distant =
        member && !replay_recent_conflict(&state->replay, instruction, state->replay_window);
    if (member)
      record(found, (Hazard){state->replay_rules[distant], member, 0, 1, 0, distant});
  }
  if (state->scalar_rule) {
    const Instruction *writer = NULL;
    uint32_t cure = scalar_writes_conflict(&state->scalar, instruction, actors, &writer);
    if (cure)
      record(found, (Hazard){state->scalar_rule, writer, 0, 0, cure, false});
  }
}

Hazards hazards_find(const HazardState *state, const Instruction *instruction, bool behind_wait) {
  Hazards found = {0};
  find(state, instruction, behind_wait, &found);
  return found;
}

Needs hazard_cure(const HazardState *state, Hazard hazard) {
  uint8_t lacking = hazard.cure ? 0 : (uint8_t)(hazard.required - hazard.present);
  // Any instruction ends a run of memory accesses.
  bool by_vector = state->by_vector && !(hazard.rule && hazard.rule->relation == RELATION_TRACKED);
  return (Needs){.wait_states = by_vector ? 0 : lacking,
                 .vector_gaps = by_vector ? lacking : 0,
                 .dependency_counters = (uint8_t)hazard.cure};
}

void hazards_peek(const void *opaque, const Instruction *instruction, Cost *cost) {
  Hazards found = {0};
  find(opaque, instruction, cost->needs.wait.counters != 0, &found);
  Needs needs = hazard_cure(opaque, hazards_largest(&found));
  cost->needs.wait_states = MAXIMUM(cost->needs.wait_states, needs.wait_states);
  cost->needs.vector_gaps = MAXIMUM(cost->needs.vector_gaps, needs.vector_gaps);
  cost->needs.dependency_counters |= (uint8_t)found.dependency.cure;
}
