// The distances that nops give and that the hazard rules would not give again.
#include "driver/assembly/pins/pinner.h"
#include "isa/operands.h"
#include "machine/waits/flow.h"

// The furthest that a hazard reaches from a producer that is no matrix instruction.
enum { SHORT_WINDOW = 5 };

typedef struct Judge {
  Pinner *pinner;
  Flow flow;
  Ruler ruler;
  NeighbourList above, below;
} Judge;

// Whether the next working instruction would lack something if the nop gave one less.
static bool is_explained(Judge *judge, uint32_t index) {
  const Pinner *pinner = judge->pinner;
  const Instruction *nop = &pinner->instructions[index];
  bool scalar = nop->opcode->operation == OP_SCALAR_NOP;
  if (scalar != (judge->ruler == IN_WAIT_STATES) || (scalar && instruction_immediate(nop) & ~15))
    return false;
  flow_supply(&judge->flow,
              (Needs){.wait_states = (uint8_t)(pinner_worth(nop, IN_WAIT_STATES) - 1)});
  uint32_t end = pinner->function->blocks.items[pinner->blocks[index]].end;
  for (uint32_t i = index + 1; i < MINIMUM(end, index + 1 + HAZARD_WINDOW); i++) {
    const Instruction *next = &pinner->instructions[i];
    if (next->opcode->kind != KIND_NONE && !opcode_has(next->opcode, TRAIT_WAIT | TRAIT_PADDING)) {
      Hazards hazards = hazards_find(judge->flow.hazards, next, false);
      return hazards.padding.rule || hazards.cautious.rule;
    }
    flow_observe(&judge->flow, next, (Needs){0});
  }
  return false;
}

// Whether the hardware is known to guard its result in this operand against any use for which no
// rule has a figure. It guards whole registers from the plain ALUs, and counters guard loads.
static bool is_guarded(const Instruction *producer, const Operand *result) {
  const Opcode *opcode = producer->opcode;
  if (opcode->kind == KIND_SCALAR)
    return result->cell != CELL_M0 && result->cell != CELL_MODE;
  if (opcode->kind == KIND_VECTOR)
    return result->file <= FILE_AGPR && !(opcode->flags & (FLAG_DPP | FLAG_SDWA | FLAG_DOT)) &&
           !(opcode->properties & PROPERTY_MIXED_WIDTHS) &&
           (opcode->flags & FLAG_VOP3P || !(producer->modifiers & MODIFIER_SELECTS));
  return opcode->kind != KIND_MATRIX && opcode->kind != KIND_TRANSCENDENTAL;
}

// One matrix opcode may add to one tuple back to back.
static bool is_chain(const Instruction *producer, const Instruction *consumer) {
  if (producer->opcode->kind != KIND_MATRIX || producer->opcode != consumer->opcode)
    return false;
  const Operand *result = instruction_result(producer);
  for (uint32_t i = 0; i < consumer->operand_count; i++) {
    const Operand *operand = &consumer->operands[i];
    if (operands_overlap(result, operand) &&
        (operand->cell != result->cell || operand->count != result->count))
      return false;
  }
  return true;
}

static bool may_be_hazard(const Instruction *producer, const Instruction *consumer) {
  for (uint32_t i = 0; i < producer->operand_count; i++) {
    const Operand *operand = &producer->operands[i];
    if (operand->flags & OPERAND_WRITE &&
        instruction_touches(consumer, operand, OPERAND_READ | OPERAND_WRITE) &&
        !is_guarded(producer, operand))
      return !is_chain(producer, consumer);
    // A matrix instruction reads its addend late.
    if (producer->opcode->kind == KIND_MATRIX && consumer->opcode->kind != KIND_MATRIX &&
        operand->flags & OPERAND_READ && instruction_touches(consumer, operand, OPERAND_WRITE) &&
        instruction_read_role(producer, i) == ROLE_ACCUMULATOR)
      return true;
  }
  return false;
}

static bool has_rule(Judge *judge, const Instruction *producer, const Instruction *consumer) {
  flow_restore(&judge->flow, (FlowPoint){0});
  flow_observe(&judge->flow, producer, (Needs){0});
  Hazards hazards = hazards_find(judge->flow.hazards, consumer, false);
  return hazards.padding.rule || hazards.cautious.rule;
}

static void pin_within(Pinner *pinner, NeighbourList neighbours, uint32_t reach, uint32_t cause) {
  for (const Neighbour *next = neighbours.items; next < neighbours.items + neighbours.count; next++)
    if (next->distance < reach)
      pinner_pin(pinner, next->index, next->index + 1, cause);
}

// One nop may serve two hazards, of which the rules know one. So the pairs that it parts keep their
// distance too, if they share a register and neither a rule nor the hardware answers for them.
static void pin_other_pairs(Judge *judge, uint32_t index) {
  Pinner *pinner = judge->pinner;
  uint32_t unit = judge->ruler == IN_WAIT_STATES ? 1 : VECTOR_WORTH;
  pinner_gather(pinner, index, UPWARDS, judge->ruler, HAZARD_WINDOW * unit, &judge->above);
  pinner_gather(pinner, index, DOWNWARDS, judge->ruler, HAZARD_WINDOW * unit, &judge->below);
  uint32_t up = 0, down = 0;
  for (uint32_t i = 0; i < judge->above.count; i++) {
    Neighbour first = judge->above.items[i];
    const Instruction *producer = &pinner->instructions[first.index];
    uint32_t window = producer->opcode->kind == KIND_MATRIX ? HAZARD_WINDOW : SHORT_WINDOW;
    for (uint32_t k = 0; k < judge->below.count; k++) {
      Neighbour second = judge->below.items[k];
      const Instruction *consumer = &pinner->instructions[second.index];
      if (first.distance + second.distance < window * unit && may_be_hazard(producer, consumer) &&
          !has_rule(judge, producer, consumer)) {
        up = MAXIMUM(up, first.distance + 1);
        down = MAXIMUM(down, second.distance + 1);
      }
    }
  }
  if (!up)
    return;
  pinner_explain(pinner, index, "it also parts instructions for which no rule has a figure");
  pin_within(pinner, judge->above, up, index);
  pin_within(pinner, judge->below, down, index);
}

static void judge_nop(Judge *judge, uint32_t index) {
  Pinner *pinner = judge->pinner;
  Arena *scratch = arena_scratch(pinner->scratch);
  FlowPoint point = flow_save(scratch, &judge->flow);
  if (is_explained(judge, index)) {
    pin_other_pairs(judge, index);
  } else {
    bool scalar = pinner->instructions[index].opcode->operation == OP_SCALAR_NOP;
    Ruler ruler = scalar || judge->ruler == IN_WAIT_STATES ? IN_INSTRUCTIONS : judge->ruler;
    pinner_explain(pinner, index, "no rule needs all of it, so the code near it stays too");
    pinner_pin_reach(pinner, index, UPWARDS, ruler);
    pinner_pin_reach(pinner, index, DOWNWARDS, ruler);
  }
  flow_restore(&judge->flow, point);
  arena_destroy(scratch);
}

static bool is_nop(const Instruction *instruction) {
  return instruction->opcode->operation == OP_SCALAR_NOP ||
         instruction->opcode->operation == OP_VECTOR_NOP;
}

static bool lacks_something(const Flow *flow, const Instruction *instruction) {
  return counters_find(flow->counters, instruction).wait.counters ||
         hazards_find(flow->hazards, instruction, false).padding.rule;
}

// Between two pinned neighbours an instruction cannot move, but it can be given what it lacks.
static void release(Pinner *pinner, uint32_t index) {
  uint32_t cause = pinner->causes[index];
  if (cause && is_nop(&pinner->instructions[cause - 1]) && index &&
      pinner_holds(pinner, index - 1) && index + 1 < pinner->function->instructions.count &&
      pinner_holds(pinner, index + 1))
    pinner->instructions[index].flags &= (uint16_t)~INSTRUCTION_BOUNDARY;
}

void pins_find_nops(Pinner *pinner) {
  const Function *function = pinner->function;
  bool by_vector = hazard_counts_vector_instructions(pinner->machine);
  Judge judge = {pinner, flow_solve(pinner->scratch, pinner->machine, function, MEND_NONE),
                 .ruler = by_vector ? IN_VECTOR_INSTRUCTIONS : IN_WAIT_STATES};
  IndexList faulty = {0};
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    flow_restore(&judge.flow, judge.flow.entries[b]);
    for (uint32_t i = function->blocks.items[b].first; i < function->blocks.items[b].end; i++) {
      if (is_nop(&pinner->instructions[i]))
        judge_nop(&judge, i);
      else if (lacks_something(&judge.flow, &pinner->instructions[i]))
        APPEND(pinner->scratch, &faulty, i);
      flow_observe(&judge.flow, &pinner->instructions[i], (Needs){0});
    }
  }
  for (uint32_t i = 0; i < faulty.count; i++)
    release(pinner, faulty.items[i]);
}
