// The wait-state observer. It keeps the few recent register accesses that some rule still guards.
// The machine's rules are numbered, so that matching them is arithmetic on sets.
#include "machine/hazard.h"

#include "machine/hazard_trackers.h"
#include "support/text.h"

#include <assert.h>

typedef uint64_t RuleSet;
enum { MOST_RULES = 64, VARIANT_BY_OPERANDS = HAZARD_VARIANTS };

typedef enum Spacer { SPACER_NONE, SPACER_NOP, SPACER_DEPENDENCY_WAIT } Spacer;

// What has become of an MFMA's result.
typedef enum Fate {
  FATE_NONE, // the access is of another kind
  FATE_WHOLE,
  FATE_REMNANT,     // a later MFMA overwrote the rest of it
  FATE_OVERWRITTEN, // by a shorter one; only caution still guards it
} Fate;

typedef struct OpcodeFacts {
  RuleSet produces, consumes, arms, clears, half_clears;
  Cast cast;
  uint8_t worth; // as distance; s_nop adds its operand
  uint8_t variant;
  uint8_t spacer;
} OpcodeFacts;

// One register access of an earlier instruction, or with no cells the instruction itself.
typedef struct Exposure {
  RuleSet rules;
  RuleSet marked; // those of the rules for which the instruction that they name has come between
  Word signature;
  const Instruction *producer;
  uint32_t cell;
  uint16_t count;
  uint8_t fate;
  uint8_t variant;
  uint8_t reach;  // the distance at which the last of the rules lapses
  uint32_t since; // the position that follows the producer
} Exposure;

struct HazardState {
  LIST(Exposure) open; // some may have lapsed, and all have that are before `oldest`
  uint32_t oldest;
  uint32_t position;
  OpcodeFacts *facts;
  Arena *arena;
  const Machine *machine;
  bool by_vector;
  RuleSet produced_in[ROLE_COUNT], consumed_in[ROLE_COUNT], at[PLACE_COUNT];
  RuleSet whole_producer, whole_consumer, cured;
  const HazardRule *rules[MOST_RULES];
  uint8_t distance[HAZARD_VARIANTS][MOST_RULES];
  const HazardRule *replay_rules[2], *scalar_rule; // by caution; NULL where they do not apply
  uint32_t replay_window;
  ReplayRun replay;
  ScalarWrites scalar;
};

struct HazardSnapshot {
  Exposure *open;
  uint32_t count, position;
  const ReplayRun *replay;
  const ScalarWrites *scalar;
};

static void number_rule(HazardState *state, const HazardRule *rule, uint32_t number) {
  assert(number < MOST_RULES);
  RuleSet bit = (RuleSet)1 << number;
  state->rules[number] = rule;
  for (uint32_t variant = 0; variant < HAZARD_VARIANTS; variant++)
    state->distance[variant][number] = rule->distance[state->machine->architecture][variant];
  for (Role role = 0; role < ROLE_COUNT; role++) {
    state->produced_in[role] |= rule->producer.roles >> role & 1 ? bit : 0;
    state->consumed_in[role] |= rule->consumer.roles >> role & 1 ? bit : 0;
  }
  for (Place place = 0; place < PLACE_COUNT; place++)
    state->at[place] |= rule->places >> place & 1 ? bit : 0;
  state->whole_producer |= rule->producer.roles ? 0 : bit;
  state->whole_consumer |= rule->consumer.roles ? 0 : bit;
  state->cured |= rule->cure ? bit : 0;
}

static void enrol(OpcodeFacts *facts, const HazardRule *rule, RuleSet bit) {
  uint32_t actors = facts->cast.actors;
  facts->produces |= actors & rule->producer.actors ? bit : 0;
  facts->consumes |= actors & rule->consumer.actors ? bit : 0;
  facts->arms |= actors & rule->armed_by ? bit : 0;
  facts->clears |= actors & rule->cleared_by ? bit : 0;
  facts->half_clears |= actors & rule->cleared_by_two ? bit : 0;
}

static OpcodeFacts learn_opcode(const HazardState *state, const Opcode *opcode) {
  OpcodeFacts facts = {.cast = hazard_cast(opcode)};
  if (state->by_vector)
    facts.worth = (facts.cast.actors & BY_ANY_VALU) != 0;
  else
    facts.worth = (uint8_t)MINIMUM(MAXIMUM(opcode->parts.count, 1), UINT8_MAX);
  if (starts_with(opcode->name, "S_NOP") && !state->by_vector)
    facts.spacer = SPACER_NOP;
  if (hazard_waits_on_dependencies(opcode))
    facts.spacer = SPACER_DEPENDENCY_WAIT;
  if (strstr(opcode_principal(opcode)->name, "F8F6F4"))
    facts.variant = VARIANT_BY_OPERANDS;
  else if (opcode->kind == KIND_MATRIX)
    facts.variant = (uint8_t)hazard_variant(state->machine, &(Instruction){.opcode = opcode});
  return facts;
}

static void *create(Arena *arena, const Machine *machine, const OpcodeTable *opcodes,
                    uint32_t cell_count) {
  (void)cell_count;
  HazardState *state = NEW(arena, HazardState, 1);
  state->arena = arena;
  state->machine = machine;
  state->by_vector = hazard_counts_vector_instructions(machine);
  state->facts = NEW(arena, OpcodeFacts, opcodes->list.count);
  uint32_t present = 0;
  for (uint32_t i = 0; i < opcodes->list.count; i++) {
    state->facts[i] = learn_opcode(state, opcodes->list.items[i]);
    present |= state->facts[i].cast.actors;
  }
  uint32_t number = 0;
  for (const HazardRule *rule = hazard_rules; rule < hazard_rules + hazard_rule_count; rule++) {
    // A rule that no opcode here can fall under would only cost time.
    if (!hazard_rule_applies(rule, machine) || !(rule->consumer.actors & present) ||
        (rule->armed_by && !(rule->armed_by & present)))
      continue;
    if (rule->relation >= RELATION_TRACKED) {
      *(rule->cure ? &state->scalar_rule : &state->replay_rules[rule->cautious]) = rule;
      continue;
    }
    number_rule(state, rule, number);
    for (uint32_t i = 0; i < opcodes->list.count; i++)
      enrol(&state->facts[i], rule, (RuleSet)1 << number);
    number++;
  }
  return state;
}

static void reset(void *opaque) {
  HazardState *state = opaque;
  state->open.count = state->oldest = 0;
  state->replay.actors = 0;
  if (state->scalar_rule)
    memset(&state->scalar, 0, offsetof(ScalarWrites, writer));
}

// Ranges whose signatures share no bit do not overlap. A bit stands for four cells.
static Word signature_of(const Operand *operand) {
  uint32_t first = operand->cell / 4;
  uint32_t width = (operand->cell + operand->count + 3) / 4 - first;
  Word run = width < 64 ? ((Word)1 << width) - 1 : ~(Word)0;
  return operand->count ? run << first % 64 | run >> (-first % 64) : 0;
}

// Finding hazards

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

static void peek(const void *opaque, const Instruction *instruction, Cost *cost) {
  Hazards found = {0};
  find(opaque, instruction, cost->needs.wait.counters != 0, &found);
  Needs needs = hazard_cure(opaque, hazards_largest(&found));
  cost->needs.wait_states = MAXIMUM(cost->needs.wait_states, needs.wait_states);
  cost->needs.vector_gaps = MAXIMUM(cost->needs.vector_gaps, needs.vector_gaps);
  cost->needs.dependency_counters |= (uint8_t)found.dependency.cure;
}

// Recording instructions

static bool writes_exec(const Instruction *instruction) {
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].flags & OPERAND_WRITE &&
        hazard_place(&instruction->operands[i]) == PLACE_EXEC)
      return true;
  return false;
}

// Applies what an instruction does to the rules that it stands in the midst of.
static void come_between(HazardState *state, const OpcodeFacts *facts,
                         const Instruction *instruction, RuleSet cleared) {
  // Of the SALU's instructions, only a write of EXEC arms a rule.
  RuleSet arms = facts->cast.actors & BY_SALU && !writes_exec(instruction) ? 0 : facts->arms;
  for (uint32_t i = state->oldest; i < state->open.count; i++) {
    Exposure *exposure = &state->open.items[i];
    exposure->rules &= ~(cleared | facts->clears | (exposure->marked & facts->half_clears));
    exposure->marked |= arms | facts->half_clears;
    exposure->reach = exposure->rules ? exposure->reach : 0;
  }
}

static bool has_lapsed(const HazardState *state, const Exposure *exposure) {
  return state->position - exposure->since >= exposure->reach;
}

// Copies the exposures that have not lapsed, and returns their number.
static uint32_t gather_open(const HazardState *state, Exposure *into) {
  uint32_t count = 0;
  for (uint32_t i = state->oldest; i < state->open.count; i++)
    if (!has_lapsed(state, &state->open.items[i]))
      into[count++] = state->open.items[i];
  return count;
}

static void drop_lapsed(HazardState *state) {
  enum { LONGEST_LIST = 128 };
  while (state->oldest < state->open.count && has_lapsed(state, &state->open.items[state->oldest]))
    state->oldest++;
  if (state->open.count > LONGEST_LIST) {
    state->open.count = gather_open(state, state->open.items);
    state->oldest = 0;
  }
}

static void keep_part(HazardState *state, Exposure part, uint32_t first, uint32_t end, Fate fate) {
  part.cell = first;
  part.count = (uint16_t)(end - first);
  part.fate = (uint8_t)MAXIMUM(part.fate, fate);
  if (first < end)
    APPEND(state->arena, &state->open, part);
}

// The matrix pipe is in order, so a later result hides an earlier one in the same registers.
static void overwrite_results(HazardState *state, const Exposure *later) {
  for (uint32_t i = state->oldest, count = state->open.count; i < count; i++) {
    Exposure *held = &state->open.items[i];
    if (!(held->signature & later->signature) || held->fate == FATE_NONE || has_lapsed(state, held))
      continue;
    Exposure earlier = *held;
    uint32_t end = earlier.cell + earlier.count, hidden_first = MAXIMUM(earlier.cell, later->cell);
    uint32_t hidden_end = MINIMUM(end, later->cell + later->count);
    if (hidden_first >= hidden_end)
      continue;
    held->rules = held->reach = 0;
    keep_part(state, earlier, earlier.cell, hidden_first, FATE_REMNANT);
    keep_part(state, earlier, hidden_end, end, FATE_REMNANT);
    if (earlier.rules != later->rules || earlier.reach > later->reach)
      keep_part(state, earlier, hidden_first, hidden_end, FATE_OVERWRITTEN);
  }
}

static void expose(HazardState *state, const Instruction *producer, const Operand *operand,
                   RuleSet rules, uint8_t variant) {
  Exposure exposure = {
      rules,   0, signature_of(operand), producer, operand->cell, operand->count, FATE_NONE,
      variant, 0, state->position};
  for (; rules; rules &= rules - 1)
    exposure.reach = MAXIMUM(exposure.reach, state->distance[variant][__builtin_ctzll(rules)]);
  if (operand->flags & OPERAND_WRITE &&
      state->facts[producer->opcode->index].cast.actors & BY_MFMA) {
    exposure.fate = FATE_WHOLE;
    overwrite_results(state, &exposure);
  }
  APPEND(state->arena, &state->open, exposure);
}

static void expose_operands(HazardState *state, const OpcodeFacts *facts,
                            const Instruction *instruction) {
  uint8_t variant = facts->variant == VARIANT_BY_OPERANDS
                        ? (uint8_t)hazard_variant(state->machine, instruction)
                        : facts->variant;
  if (facts->produces & state->whole_producer)
    expose(state, instruction, &(Operand){0}, facts->produces & state->whole_producer, variant);
  RuleSet by_reading =
      facts->produces & ~(state->produced_in[ROLE_PARTIAL_RESULT] | state->whole_producer);
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    if (!operand->count)
      continue;
    RuleSet rules = 0;
    if (operand->flags & OPERAND_WRITE)
      rules = state->produced_in[hazard_write_role(facts->cast, instruction)];
    if (by_reading && (operand->flags & (OPERAND_READ | OPERAND_IMPLICIT)) == OPERAND_READ)
      rules |= state->produced_in[hazard_read_role(facts->cast, instruction, i)];
    if (rules && (rules &= facts->produces & state->at[hazard_place(operand)]))
      expose(state, instruction, operand, rules, variant);
  }
}

void hazards_supply(HazardState *state, Needs needs) {
  uint32_t wait_states = needs.wait_states + (needs.wait.counters != 0);
  state->position += state->by_vector ? needs.vector_gaps : wait_states;
  if (wait_states)
    state->replay.actors = 0;
}

static void observe(void *opaque, const Instruction *instruction, const Cost *cost) {
  HazardState *state = opaque;
  const OpcodeFacts *facts = &state->facts[instruction->opcode->index];
  hazards_supply(state, cost->needs);
  if (instruction->opcode->kind == KIND_NONE)
    return;

  uint32_t waited = cost->needs.dependency_counters;
  state->position += facts->worth;
  if (facts->spacer == SPACER_NOP)
    state->position += (uint32_t)hazard_immediate(instruction) & 15;
  else if (facts->spacer == SPACER_DEPENDENCY_WAIT)
    waited |= dependency_counters_decode(hazard_immediate(instruction));
  RuleSet cleared = waited & DEPENDENCY_VA_VDST ? state->cured : 0;
  if (cleared | facts->arms | facts->clears | facts->half_clears)
    come_between(state, facts, instruction, cleared);
  drop_lapsed(state);
  if (facts->produces)
    expose_operands(state, facts, instruction);

  if (state->replay_rules[false])
    replay_observe(&state->replay, instruction,
                   facts->cast.actors & state->replay_rules[false]->producer.actors);
  if (state->scalar_rule) {
    scalar_writes_wait(&state->scalar, waited);
    scalar_writes_observe(&state->scalar, instruction, facts->cast.actors,
                          state->scalar_rule->relation == RELATION_TRACKED_MASK);
  }
}

const Observer wait_state_observer = {"wait states", create, reset, peek, observe};

// LLVM 22 keeps a longer history in a function that uses a0.
void hazards_follow(HazardState *state, const Function *function) {
  enum { SHORT_HISTORY = 5, LONG_HISTORY = 19 };
  state->replay_window = SHORT_HISTORY;
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const Instruction *instruction = &function->instructions.items[i];
    for (uint32_t k = 0; k < instruction->operand_count; k++)
      if (instruction->operands[k].cell == CELL_AGPR) {
        state->replay_window = LONG_HISTORY;
        return;
      }
  }
}

// Joining paths

bool hazards_open(const HazardState *state) {
  return state->oldest < state->open.count || state->replay.actors;
}

uint32_t hazards_dependencies(const HazardState *state) {
  uint32_t counters = scalar_writes_pending(&state->scalar);
  for (uint32_t i = state->oldest; i < state->open.count; i++)
    if (state->open.items[i].rules & state->cured && !has_lapsed(state, &state->open.items[i]))
      counters |= DEPENDENCY_VA_VDST;
  return counters;
}

const HazardSnapshot *hazards_save(Arena *arena, const HazardState *state) {
  Exposure *open = NEW(arena, Exposure, state->open.count - state->oldest);
  HazardSnapshot snapshot = {
      .open = open,
      .count = gather_open(state, open),
      .position = state->position,
      .replay = state->replay.actors ? COPY(arena, ReplayRun, &state->replay, 1) : NULL,
      .scalar = state->scalar_rule ? COPY(arena, ScalarWrites, &state->scalar, 1) : NULL,
  };
  return COPY(arena, HazardSnapshot, &snapshot, 1);
}

// Accesses that rules cannot tell apart are kept once, which bounds a state however many paths
// join.
static bool alike(const Exposure *a, const Exposure *b) {
  return a->cell == b->cell && a->count == b->count && a->rules == b->rules &&
         a->marked == b->marked && a->fate == b->fate && a->variant == b->variant &&
         a->producer->opcode == b->producer->opcode && (a->count || a->producer == b->producer);
}

static bool absorb_exposure(HazardState *state, Exposure exposure) {
  for (uint32_t i = state->oldest; i < state->open.count; i++) {
    Exposure *held = &state->open.items[i];
    if (!alike(held, &exposure))
      continue;
    bool nearer = state->position - exposure.since < state->position - held->since;
    *held = nearer ? exposure : *held;
    return nearer;
  }
  APPEND(state->arena, &state->open, exposure);
  return true;
}

bool hazards_absorb(HazardState *state, const HazardSnapshot *snapshot) {
  bool changed = false;
  for (uint32_t i = 0; i < snapshot->count; i++) {
    Exposure exposure = snapshot->open[i];
    exposure.since += state->position - snapshot->position;
    changed |= absorb_exposure(state, exposure);
  }
  changed |= snapshot->replay && replay_absorb(&state->replay, snapshot->replay);
  changed |= snapshot->scalar && scalar_writes_absorb(&state->scalar, snapshot->scalar);
  return changed;
}
