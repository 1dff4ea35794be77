// Matches an instruction against the accesses that the rules still guard.
#include "machine/hazards/backing.h"
#include "machine/hazards/state.h"

typedef struct Search {
  const HazardState *state;
  const Instruction *consumer;
  const OpcodeFacts *facts;
  uint32_t position;
  uint32_t least_present; // a nearer producer is passed over, if its cure is padding
  Hazards *found;
} Search;

// Rule R3: another source is the result from after the write of EXEC.
static bool straddles(const Search *search, const Exposure *exposure, const Operand *source) {
  const Instruction *consumer = search->consumer, *later = exposure->producer;
  for (uint32_t i = 0; exposure->fate == FATE_STRADDLED && i < consumer->operand_count; i++) {
    const Operand *other = &consumer->operands[i];
    for (uint32_t k = 0; other->flags & OPERAND_READ && k < later->operand_count; k++)
      if (later->operands[k].flags & OPERAND_WRITE && later->operands[k].file <= FILE_EITHER &&
          operands_overlap(&later->operands[k], other) && other->cell != source->cell)
        return true;
  }
  return false;
}

static bool related(const Search *search, Relation relation, const Exposure *exposure,
                    const Operand *operand) {
  enum { VSKIP_BIT = 28 };
  bool same = exposure->fate == FATE_WHOLE && operand->cell == exposure->cell &&
              operand->count == exposure->count;
  const Instruction *producer = exposure->producer, *consumer = search->consumer;
  const OpcodeFacts *first = &search->state->facts[producer->opcode->index],
                    *second = search->facts;
  switch (relation) {
  case RELATION_SAME:
    return same;
  case RELATION_PARTIAL:
    return !same;
  case RELATION_SAME_BUT_PASSES:
    return same && exposure->variant != second->variant;
  case RELATION_SAME_BUT_OPERATION:
    return same && first->operation != second->operation;
  case RELATION_SAME_BUT_FORM:
    return same && first->form != second->form;
  case RELATION_TWO_PASSES:
    return !same && second->variant == 0;
  case RELATION_SAME_OPCODE:
    return producer->opcode == consumer->opcode;
  case RELATION_OTHER_OPCODE:
    return producer->opcode != consumer->opcode;
  case RELATION_STRADDLE:
    return straddles(search, exposure, operand);
  case RELATION_HARDWARE_REGISTER:
    return instruction_hardware_field(producer).id == instruction_hardware_field(consumer).id;
  case RELATION_VSKIP: {
    HardwareField field = instruction_hardware_field(producer);
    return field.id == HARDWARE_MODE && field.bits >> VSKIP_BIT & 1;
  }
  default:
    return true;
  }
}

static void add_dependency(Hazard *all, Hazard hazard) {
  hazard.cure |= all->cure;
  *all = hazard;
}

static void keep_worse(Hazard *worst, Hazard hazard) {
  if (hazard.required - hazard.present > worst->required - worst->present)
    *worst = hazard;
}

static void record(Hazards *found, Hazard hazard) {
  hazard.backed &= !hazard.cautious;
  if (!hazard.cure) {
    keep_worse(hazard.cautious ? &found->cautious : &found->padding, hazard);
    if (hazard.backed)
      keep_worse(&found->backed, hazard);
    return;
  }
  add_dependency(&found->dependency, hazard);
  if (!hazard.cautious)
    add_dependency(&found->usual_dependency, hazard);
  if (hazard.backed)
    add_dependency(&found->backed_dependency, hazard);
}

static bool is_in(const Function *function, const Instruction *instruction) {
  return instruction->id < function->instructions.count &&
         &function->instructions.items[instruction->id] == instruction;
}

static bool is_outlasted(const Search *search, const Instruction *producer, uint32_t required) {
  const HazardState *state = search->state;
  const Instruction *consumer = search->consumer;
  return state->function && !state->by_vector && producer->opcode->kind == KIND_MATRIX &&
         is_in(state->function, producer) && is_in(state->function, consumer) &&
         producer < consumer && hazard_is_outlasted(state->machine, producer, consumer, required);
}

static void try_rules(const Search *search, const Exposure *exposure, RuleSet rules,
                      const Operand *operand) {
  const RuleBank *bank = &search->state->banks[exposure->bank];
  uint32_t present = search->position - exposure->since;
  for (; rules; rules &= rules - 1) {
    uint32_t number = (uint32_t)__builtin_ctzll(rules);
    uint32_t required = bank->distance[exposure->variant][number];
    const HazardRule *rule = bank->rules[number];
    if (present >= required || (present < search->least_present && !rule->cure) ||
        (rule->armed_by && !(exposure->marked >> number & 1)) ||
        !related(search, rule->relation, exposure, operand))
      continue;
    bool unending = required == HAZARD_UNENDING;
    bool backed = exposure->fate != FATE_SUPERSEDED &&
                  hazard_is_backed(rule, exposure->producer, search->consumer, operand);
    bool outlasted = backed && is_outlasted(search, exposure->producer, required);
    record(search->found,
           (Hazard){rule, exposure->producer, unending ? 0 : present, unending ? 1 : required,
                    rule->cure, rule->cautious || exposure->fate == FATE_OVERWRITTEN,
                    backed && !outlasted, outlasted});
  }
}

static void try_operands(const Search *search, const Exposure *exposure, RuleSet rules) {
  const Instruction *consumer = search->consumer;
  const RuleSet *consumed_in = search->state->banks[exposure->bank].consumed_in;
  for (uint32_t i = 0; i < consumer->operand_count; i++) {
    const Operand *operand = &consumer->operands[i];
    if (!exposure_overlaps(exposure, operand))
      continue;
    RuleSet roles = operand->flags & OPERAND_WRITE ? consumed_in[ROLE_RESULT] : 0;
    if (operand->flags & OPERAND_READ)
      roles |= consumed_in[instruction_read_role(consumer, i)];
    try_rules(search, exposure, rules & roles, operand);
  }
}

static Word signature_of_all(const Instruction *instruction) {
  Word signature = 0;
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    signature |= signature_of(&instruction->operands[i]);
  return signature;
}

static void try_exposures(const Search *search) {
  const HazardState *state = search->state;
  Word signature = 0; // of the consumer, once a rule needs it
  for (const Exposure *exposure = state->open.items + state->oldest,
                      *end = state->open.items + state->open.count;
       exposure < end; exposure++) {
    RuleSet rules = exposure->rules & search->facts->consumes[exposure->bank];
    if (!rules || has_lapsed(state, exposure))
      continue;
    RuleSet whole = rules & state->banks[exposure->bank].whole_consumer;
    if (whole)
      try_rules(search, exposure, whole, &(Operand){0});
    signature = signature ? signature : signature_of_all(search->consumer);
    if (exposure->signature & signature)
      try_operands(search, exposure, rules);
  }
}

static void find(const HazardState *state, const Instruction *instruction, bool behind_wait,
                 uint32_t least_present, Hazards *found) {
  const OpcodeFacts *facts = &state->facts[instruction->opcode->index];
  uint32_t actors = facts->actors;
  if ((facts->consumes[BANK_OTHER] | facts->consumes[BANK_MFMA]) &&
      state->oldest < state->open.count)
    try_exposures(&(Search){state, instruction, facts,
                            state->position + (behind_wait && !state->by_vector), least_present,
                            found});
  if (state->replay.actors & actors && !behind_wait) {
    const Instruction *member = replay_conflict(&state->replay, instruction, actors);
    bool distant =
        member && !replay_recent_conflict(&state->replay, instruction, state->replay_window);
    if (member)
      record(found, (Hazard){state->replay_rules[distant], member, 0, 1, 0, distant,
                             .backed = state->xnack_on});
  }
  if (state->scalar_rule) {
    const Instruction *writer = NULL;
    uint32_t cure = scalar_writes_conflict(&state->scalar, instruction, actors, &writer);
    if (cure)
      record(found, (Hazard){state->scalar_rule, writer, 0, 0, cure, .backed = true});
  }
  for (uint32_t i = 0; state->flights.open.count && i < state->flights.rules.count; i++) {
    const HazardRule *rule = state->flights.rules.items[i];
    bool backed = false;
    const Instruction *earlier =
        flights_conflict(&state->flights, rule, facts->flight, instruction, actors, &backed);
    Hazard hazard = {rule, earlier, 0, 0, rule->cure, rule->cautious, .backed = backed};
    if (earlier && rule->cure)
      record(found, hazard);
    else if (earlier)
      found->replay = hazard;
  }
}

Hazards hazards_find(const HazardState *state, const Instruction *instruction, bool behind_wait) {
  Hazards found = {0};
  find(state, instruction, behind_wait, 0, &found);
  return found;
}

Hazards hazards_find_across(const HazardState *state, const Instruction *instruction,
                            uint32_t distance) {
  Hazards found = {0};
  find(state, instruction, false, distance, &found);
  return found;
}

uint32_t hazards_position(const HazardState *state) { return state->position; }

Needs hazard_cure(const HazardState *state, Hazard hazard) {
  uint8_t lacking = hazard.cure ? 0 : (uint8_t)(hazard.required - hazard.present);
  // Any instruction ends a run of memory accesses.
  bool by_vector = state->by_vector && !(hazard.rule && hazard.rule->relation == RELATION_TRACKED);
  return (Needs){.wait_states = by_vector ? 0 : lacking,
                 .vector_gaps = by_vector ? lacking : 0,
                 .dependency_counters = (uint8_t)hazard.cure,
                 .translations =
                     hazard.rule && !hazard.cure && hazard.rule->relation == RELATION_IN_FLIGHT};
}

void hazards_peek(const void *opaque, const Instruction *instruction, Cost *cost) {
  Hazards found = {0};
  find(opaque, instruction, cost->needs.wait.counters != 0, 0, &found);
  cost->needs.dependency_counters |= (uint8_t)found.dependency.cure;
  if (!found.padding.rule && !found.cautious.rule)
    return;
  Needs needs = hazard_cure(opaque, hazards_largest(&found));
  cost->needs.wait_states = MAXIMUM(cost->needs.wait_states, needs.wait_states);
  cost->needs.vector_gaps = MAXIMUM(cost->needs.vector_gaps, needs.vector_gaps);
}
