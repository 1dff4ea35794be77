// The wait-state observer. It keeps the few recent register accesses that some rule still guards.
// The machine's rules are numbered, so that matching them is arithmetic on sets.
#include "machine/hazards/state.h"
#include "support/text.h"

#include <assert.h>

static RuleSet number_rule(RuleBank *bank, const HazardRule *rule, Architecture architecture) {
  assert(bank->count < MOST_RULES);
  uint32_t number = bank->count++;
  RuleSet bit = (RuleSet)1 << number;
  bank->rules[number] = rule;
  for (uint32_t variant = 0; variant < HAZARD_VARIANTS; variant++)
    bank->distance[variant][number] = rule->distance[architecture][variant];
  for (Role role = 0; role < ROLE_COUNT; role++) {
    bank->produced_in[role] |= rule->producer.roles >> role & 1 ? bit : 0;
    bank->consumed_in[role] |= rule->consumer.roles >> role & 1 ? bit : 0;
  }
  for (Place place = 0; place < PLACE_COUNT; place++)
    bank->at[place] |= rule->places >> place & 1 ? bit : 0;
  bank->whole_producer |= rule->producer.roles ? 0 : bit;
  bank->whole_consumer |= rule->consumer.roles ? 0 : bit;
  return bit;
}

static void enrol(HazardState *state, uint32_t opcodes, const HazardRule *rule, uint32_t bank) {
  RuleSet bit = number_rule(&state->banks[bank], rule, state->machine->architecture);
  state->cured |= rule->cure ? bit : 0;
  state->straddled |= rule->relation == RELATION_STRADDLE ? bit : 0;
  for (OpcodeFacts *facts = state->facts; facts < state->facts + opcodes; facts++) {
    uint32_t actors = facts->actors;
    facts->produces |= actors & rule->producer.actors && facts->bank == bank ? bit : 0;
    facts->consumes[bank] |= actors & rule->consumer.actors && !(actors & rule->exempt) ? bit : 0;
    facts->arms |= actors & rule->armed_by ? bit : 0;
    facts->clears |= actors & rule->cleared_by ? bit : 0;
    facts->half_clears |= actors & rule->cleared_by_two ? bit : 0;
  }
}

static OpcodeFacts learn_opcode(const HazardState *state, const Opcode *opcode) {
  const Opcode *principal = opcode_principal(opcode);
  OpcodeFacts facts = {.actors = principal->actors};
  if (state->by_vector)
    facts.worth = (facts.actors & BY_ANY_VALU) != 0;
  else
    facts.worth = (uint8_t)MINIMUM(MAXIMUM(opcode->parts.count, 1), UINT8_MAX);
  if (opcode->operation == OP_SCALAR_NOP && !state->by_vector)
    facts.spacer = SPACER_NOP;
  if (opcode->operation == OP_WAIT_DEPENDENCIES)
    facts.spacer = SPACER_DEPENDENCY_WAIT;
  if (opcode->kind == KIND_MATRIX)
    facts.variant = (uint8_t)hazard_variant(state->machine, opcode);
  if (facts.actors & BY_MFMA) {
    facts.bank = BANK_MFMA;
    facts.operation = principal->matrix.operation;
    facts.form = principal->matrix.form;
  }
  if (state->machine->wait_encoding == WAITS_GFX12)
    facts.flight = flight_facts(opcode, facts.actors);
  return facts;
}

static void *create(Arena *arena, const Setup *setup) {
  const Machine *machine = setup->machine;
  const OpcodeTable *opcodes = setup->opcodes;
  HazardState *state = NEW(arena, HazardState, 1);
  state->arena = state->flights.arena = arena;
  state->machine = machine;
  state->by_vector = hazard_counts_vector_instructions(machine);
  state->facts = NEW(arena, OpcodeFacts, opcodes->list.count);
  uint32_t present = 0;
  for (uint32_t i = 0; i < opcodes->list.count; i++) {
    state->facts[i] = learn_opcode(state, opcodes->list.items[i]);
    present |= state->facts[i].actors;
  }
  for (const HazardRule *rule = hazard_rules; rule < hazard_rules + hazard_rule_count; rule++) {
    // A rule that no opcode here can fall under would only cost time.
    if (!hazard_rule_applies(rule, machine) || !(rule->consumer.actors & present) ||
        (rule->armed_by && !(rule->armed_by & present)))
      continue;
    if (rule->relation == RELATION_IN_FLIGHT) {
      APPEND(arena, &state->flights.rules, rule);
      continue;
    }
    if (rule->relation >= RELATION_TRACKED) {
      *(rule->cure ? &state->scalar_rule : &state->replay_rules[rule->cautious]) = rule;
      continue;
    }
    if (rule->producer.actors & present & ~BY_MFMA)
      enrol(state, opcodes->list.count, rule, BANK_OTHER);
    if (rule->producer.actors & present & BY_MFMA)
      enrol(state, opcodes->list.count, rule, BANK_MFMA);
  }
  return state;
}

static void reset(void *opaque) {
  HazardState *state = opaque;
  state->open.count = state->oldest = 0;
  state->replay.actors = 0;
  flights_reset(&state->flights);
  if (state->scalar_rule)
    memset(&state->scalar, 0, offsetof(ScalarWrites, writer));
}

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
  RuleSet arms = facts->actors & BY_SALU && !writes_exec(instruction) ? 0 : facts->arms;
  for (uint32_t i = state->oldest; i < state->open.count; i++) {
    Exposure *exposure = &state->open.items[i];
    if (exposure->bank == BANK_MFMA)
      continue;
    exposure->rules &= ~(cleared | facts->clears | (exposure->marked & facts->half_clears));
    exposure->marked |= arms | facts->half_clears;
    exposure->reach = exposure->rules ? exposure->reach : 0;
  }
}

static void supersede(HazardState *state, const Instruction *instruction) {
  for (uint32_t i = state->oldest; i < state->open.count; i++) {
    Exposure *held = &state->open.items[i];
    for (uint32_t k = 0; held->cell >= CELL_SGPR && k < instruction->operand_count; k++) {
      const Operand *result = &instruction->operands[k];
      if ((result->flags & (OPERAND_READ | OPERAND_WRITE)) == OPERAND_WRITE &&
          result->cell <= held->cell && held->cell + held->count <= result->cell + result->count)
        held->fate = FATE_SUPERSEDED;
    }
  }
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
  Exposure exposure = {.rules = rules,
                       .signature = signature_of(operand),
                       .producer = producer,
                       .cell = operand->cell,
                       .count = operand->count,
                       .variant = variant,
                       .bank = state->facts[producer->opcode->index].bank,
                       .since = state->position};
  const uint8_t *distance = state->banks[exposure.bank].distance[variant];
  for (; rules; rules &= rules - 1)
    exposure.reach = MAXIMUM(exposure.reach, distance[__builtin_ctzll(rules)]);
  if (operand->flags & OPERAND_WRITE && exposure.bank == BANK_MFMA) {
    exposure.fate = FATE_WHOLE;
    if (hazard_results_hide(state->machine))
      overwrite_results(state, &exposure);
  }
  APPEND(state->arena, &state->open, exposure);
}

// Rule R3 pairs a write with those from before a write of EXEC here, where they are known to lie on
// one path. Only the latest write of a register counts.
static void pair_straddlers(HazardState *state, const Instruction *later, const Operand *result) {
  enum { MOST_BETWEEN = 2 };
  RuleSet rule = state->straddled;
  for (uint32_t i = state->oldest, count = state->open.count; i < count; i++) {
    Exposure held = state->open.items[i];
    if (!(held.rules & rule) || (held.producer == later && held.since == state->position))
      continue;
    bool paired = held.fate == FATE_STRADDLED;
    if (exposure_overlaps(&held, result) ||
        (paired && operands_overlap(held.producer->operands, result))) {
      state->open.items[i].rules &= ~rule;
    } else if (!paired && held.marked & rule && state->position - held.since <= MOST_BETWEEN + 1) {
      held.rules = held.marked = rule;
      held.fate = FATE_STRADDLED;
      held.producer = later;
      held.since = state->position;
      APPEND(state->arena, &state->open, held);
    }
  }
}

static void expose_operands(HazardState *state, const OpcodeFacts *facts,
                            const Instruction *instruction) {
  const RuleBank *bank = &state->banks[facts->bank];
  uint8_t variant = facts->variant;
  if (facts->produces & bank->whole_producer)
    expose(state, instruction, &(Operand){0}, facts->produces & bank->whole_producer, variant);
  RuleSet by_reading =
      facts->produces & ~(bank->produced_in[ROLE_PARTIAL_RESULT] |
                          bank->produced_in[ROLE_SELECTED_RESULT] | bank->whole_producer);
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    if (!operand->count)
      continue;
    RuleSet rules = 0;
    if (operand->flags & OPERAND_WRITE)
      rules = bank->produced_in[instruction_write_role(instruction)];
    if (by_reading && (operand->flags & (OPERAND_READ | OPERAND_IMPLICIT)) == OPERAND_READ)
      rules |= bank->produced_in[instruction_read_role(instruction, i)];
    rules &= rules ? facts->produces & bank->at[hazard_place(operand)] : 0;
    if (rules & state->straddled)
      pair_straddlers(state, instruction, operand);
    if (rules)
      expose(state, instruction, operand, rules, variant);
  }
}

void hazards_await(HazardState *state, WaitCounts wait) {
  flights_supply(&state->flights, (Needs){.wait = wait});
}

void hazards_supply(HazardState *state, Needs needs) {
  if (state->flights.open.count)
    flights_supply(&state->flights, needs);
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
    state->position += instruction_nop_states(instruction) - 1;
  else if (facts->spacer == SPACER_DEPENDENCY_WAIT)
    waited |= dependency_counters_decode(instruction_immediate(instruction));
  RuleSet cleared = waited & DEPENDENCY_VA_VDST ? state->cured : 0;
  if (cleared | facts->arms | facts->clears | facts->half_clears)
    come_between(state, facts, instruction, cleared);
  drop_lapsed(state);
  if (state->followed && facts->actors & BY_SALU && !state->by_vector)
    supersede(state, instruction);
  if (facts->produces)
    expose_operands(state, facts, instruction);

  if (state->flights.followed)
    flights_observe(&state->flights, facts->flight, instruction, facts->actors);
  if (state->replay_rules[false])
    replay_observe(&state->replay, instruction,
                   facts->actors & state->replay_rules[false]->producer.actors);
  if (state->scalar_rule) {
    scalar_writes_wait(&state->scalar, waited);
    scalar_writes_observe(&state->scalar, instruction, facts->actors,
                          state->scalar_rule->relation == RELATION_TRACKED_MASK);
  }
}

const Observer wait_state_observer = {"wait states", create, reset, hazards_peek, observe};

void hazards_assume_xnack(HazardState *state) { state->xnack_on = true; }

void hazards_follow(HazardState *state, const Function *function) {
  state->followed = true;
  state->function = function;
  state->flights.followed = state->flights.rules.count != 0;
  // LLVM 22 keeps a longer history in a function that uses a0.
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
