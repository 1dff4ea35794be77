// A nop is explained if the hazard rules need all of it for the next instruction. The rules then
// judge the new code too. Any other may serve a hazard that they do not know, as may any wait on a
// dependency counter, which holds up all that follows. Those must still part the same instructions,
// and be as strong.
#include "verify/comparison/comparison.h"

#include "isa/operands.h"
#include "machine/waits/flow.h"
#include "program/address.h"

// The fields of s_waitcnt_depctr.
static const uint32_t fields[] = {0xF000, 0x0E00, 0x0100, 0x0080, 0x001C, 0x0002, 0x0001};
enum { EVERY_FIELD = 0xFFFF };

// What a run of waits and nops gives.
typedef struct Supply {
  uint32_t states, vectors; // of s_nop, and of v_nop
  uint32_t counts;          // as an immediate of s_waitcnt_depctr
} Supply;

typedef struct Judge {
  Comparison *comparison;
  Flow flow;
  // By old instruction: the new place after all that stood above it in its block, and the new place
  // of the first of all from it on.
  uint32_t *after_earlier, *before_later;
  bool *lacked;                      // by old instruction: under a cautious rule
  LIST(const HazardRule *) cautious; // the rules of that kind that explain something
  bool returns;
} Judge;

static Supply supply_of(const Comparison *comparison, Side side, uint32_t first, uint32_t end) {
  Supply supply = {.counts = EVERY_FIELD};
  for (uint32_t i = first; i < end; i++) {
    const Instruction *instruction = comparison_at(comparison, side, i);
    uint32_t bits = (uint32_t)instruction_immediate(instruction);
    if (instruction->opcode->operation == OP_SCALAR_NOP)
      supply.states += 1 + (bits & 0x7F);
    supply.vectors += instruction->opcode->operation == OP_VECTOR_NOP;
    for (size_t k = 0;
         instruction->opcode->operation == OP_WAIT_DEPENDENCIES && k < COUNT_OF(fields); k++)
      supply.counts =
          (supply.counts & ~fields[k]) | MINIMUM(supply.counts & fields[k], bits & fields[k]);
  }
  return supply;
}

static void note_cautious(Judge *judge, Hazard hazard) {
  for (uint32_t i = 0; i < judge->cautious.count; i++)
    if (judge->cautious.items[i] == hazard.rule)
      return;
  if (hazard.rule && hazard.cautious)
    APPEND(judge->comparison->scratch, &judge->cautious, hazard.rule);
}

static bool is_judged(const Opcode *opcode) {
  return opcode->operation == OP_SCALAR_NOP || opcode->operation == OP_VECTOR_NOP ||
         opcode->operation == OP_WAIT_DEPENDENCIES;
}

// Observes the run, and returns what of it no rule explains.
static Supply unexplained_in(Judge *judge, const Block *block, uint32_t first, uint32_t end) {
  const Instruction *code = judge->comparison->functions[SIDE_OLD]->instructions.items;
  Supply supply = supply_of(judge->comparison, SIDE_OLD, first, end);
  for (uint32_t i = first; i < end; i++)
    if (!is_judged(code[i].opcode))
      flow_observe(&judge->flow, &code[i], (Needs){0});
  if (end < block->end) {
    Hazards hazards = hazards_find(judge->flow.hazards, &code[end], false);
    Needs needs = hazard_cure(judge->flow.hazards, hazards_largest(&hazards));
    if (supply.states || supply.vectors)
      note_cautious(judge, hazards_largest(&hazards));
    supply.states = supply.states > needs.wait_states ? supply.states : 0;
    supply.vectors = supply.vectors > needs.vector_gaps ? supply.vectors : 0;
  }
  for (uint32_t i = first; i < end; i++)
    if (is_judged(code[i].opcode))
      flow_observe(&judge->flow, &code[i], (Needs){0});
  return supply;
}

// A count above 0 names instructions by their order.
static bool keeps_order_above(const Comparison *comparison, const Block *block, uint32_t end) {
  enum { FURTHEST = 64 };
  uint32_t below = NONE;
  for (uint32_t i = end; i-- > MAXIMUM(block->first, end - MINIMUM(end, FURTHEST));) {
    uint32_t partner = comparison->partners[SIDE_OLD][i];
    if (partner != NONE && partner > below)
      return false;
    below = MINIMUM(below, partner);
  }
  return true;
}

static void check_cut(Judge *judge, Cut cut, Supply owed) {
  Comparison *comparison = judge->comparison;
  const Block *old = &comparison->functions[SIDE_OLD]->blocks.items[cut.block];
  const Block *new = &comparison->functions[SIDE_NEW]->blocks.items[cut.block];
  cut.first[SIDE_NEW] = judge->after_earlier[cut.first[SIDE_OLD]];
  cut.end[SIDE_NEW] = judge->before_later[cut.first[SIDE_OLD]];
  Supply given = supply_of(comparison, SIDE_NEW, cut.first[SIDE_NEW], cut.end[SIDE_NEW]);
  bool weaker = given.states < owed.states || given.vectors < owed.vectors, counts = false;
  for (size_t k = 0; k < COUNT_OF(fields); k++) {
    weaker |= (given.counts & fields[k]) > (owed.counts & fields[k]);
    counts |= (owed.counts & fields[k]) != fields[k] && given.counts & fields[k];
  }
  const char *fault = NULL;
  if (comparison->rotated && comparison->is_rotated[cut.block])
    fault = "the loop is rotated, but has";
  else if (cut.first[SIDE_NEW] > cut.end[SIDE_NEW])
    fault = "it has crossed";
  else if (weaker)
    fault = "nothing here is as strong as";
  else if (counts && !keeps_order_above(comparison, old, cut.first[SIDE_OLD]))
    fault = "the instructions above it have changed their order, and are counted by";
  if (fault)
    comparison_doubt(comparison, MINIMUM(cut.end[SIDE_NEW], new->end - 1),
                     "%s %s, which may serve more than the rules know", fault,
                     comparison_cite(comparison, SIDE_OLD, cut.cause));
  else if (owed.states || owed.vectors)
    comparison_check_distances(
        comparison, &cut, !owed.states && hazard_counts_vector_instructions(comparison->machine));
}

static void find_cuts(Judge *judge, uint32_t b) {
  const Comparison *comparison = judge->comparison;
  const Block *old = &comparison->functions[SIDE_OLD]->blocks.items[b];
  const Block *new = &comparison->functions[SIDE_NEW]->blocks.items[b];
  const uint32_t *partners = comparison->partners[SIDE_OLD];
  for (uint32_t i = old->first, after = new->first; i < old->end; i++) {
    judge->after_earlier[i] = after;
    after = partners[i] == NONE ? after : MAXIMUM(after, partners[i] + 1);
  }
  for (uint32_t i = old->end, before = new->end; i-- > old->first;)
    judge->before_later[i] = before = MINIMUM(before, partners[i]);
}

// Nothing crosses an unmodelled instruction, a call or a return, and any other may have a hazard
// with it or with the code that it leads to.
static void check_around(Judge *judge, uint32_t b, uint32_t index) {
  uint32_t partner = judge->comparison->partners[SIDE_OLD][index];
  for (uint32_t past = 0; past <= 1; past++) {
    Cut cut = {b, index, {index + past, partner + past}, {index + past, partner + past}, false};
    comparison_check_distances(judge->comparison, &cut, false);
  }
}

static bool is_pacing(const Comparison *comparison, uint32_t index) {
  return comparison->partners[SIDE_OLD][index] == NONE;
}

static void judge_block(Judge *judge, uint32_t b) {
  Comparison *comparison = judge->comparison;
  const Block *block = &comparison->functions[SIDE_OLD]->blocks.items[b];
  find_cuts(judge, b);
  flow_restore(&judge->flow, judge->flow.entries[b]);
  for (uint32_t i = block->first; i < block->end; i++) {
    Cut cut = {b, NONE, .first = {i}};
    for (; i < block->end && is_pacing(comparison, i); i++)
      cut.cause = is_judged(comparison_at(comparison, SIDE_OLD, i)->opcode) ? i : cut.cause;
    cut.end[SIDE_OLD] = i;
    // Compilers put a nop above the message that frees a wave's registers, and it is for that.
    cut.parts_any = i == block->end ||
                    comparison_at(comparison, SIDE_OLD, i)->opcode->operation != OP_SEND_MESSAGE;
    if (i > cut.first[SIDE_OLD]) {
      Supply owed = unexplained_in(judge, block, cut.first[SIDE_OLD], i);
      if (owed.states || owed.vectors || owed.counts != EVERY_FIELD)
        check_cut(judge, cut, owed);
    }
    if (i == block->end)
      break;
    const Instruction *instruction = comparison_at(comparison, SIDE_OLD, i);
    Hazards hazards = hazards_find(judge->flow.hazards, instruction, false);
    judge->lacked[i] = hazards.cautious.rule != NULL;
    flow_observe(&judge->flow, instruction, (Needs){0});
    bool returns = address_jumps(instruction->opcode) && !block->successors.count;
    judge->returns |= returns;
    if (returns || opcode_has(instruction->opcode, TRAIT_UNMODELLED | TRAIT_CALL))
      check_around(judge, b, i);
  }
}

// Likewise with the caller's last instructions.
static void check_entry(Comparison *comparison) {
  for (uint32_t i = 0; i < comparison->functions[SIDE_OLD]->blocks.items[0].end; i++) {
    uint32_t partner = comparison->partners[SIDE_OLD][i];
    if (partner != NONE &&
        comparison_distance(comparison, SIDE_NEW, 0, partner).states <
            MINIMUM(comparison_distance(comparison, SIDE_OLD, 0, i).states, HAZARD_WINDOW)) {
      comparison_doubt(comparison, partner,
                       "it has come closer to the caller's code, with which it may have a hazard");
      return;
    }
  }
}

// check_function leaves the cautious rules out, but the original has been seen to obey these.
static void check_cautious(Judge *judge) {
  Comparison *comparison = judge->comparison;
  const Function *new = comparison->rotated ? comparison->rotated : comparison->functions[SIDE_NEW];
  Flow flow = flow_solve(comparison->scratch, comparison->machine, new, MEND_NONE);
  for (uint32_t b = 0; b < new->blocks.count; b++) {
    flow_restore(&flow, flow.entries[b]);
    for (uint32_t i = new->blocks.items[b].first; i < new->blocks.items[b].end; i++) {
      Hazards hazards = hazards_find(flow.hazards, &new->instructions.items[i], false);
      uint32_t own = comparison->rotated ? comparison->stand_in[i] : i;
      uint32_t partner = own == NONE ? NONE : comparison->partners[SIDE_NEW][own];
      for (uint32_t k = 0; partner != NONE && !judge->lacked[partner] && k < judge->cautious.count;
           k++) {
        const HazardRule *rule = judge->cautious.items[k];
        if (rule == hazards.cautious.rule)
          comparison_doubt(comparison, own,
                           "it breaks the cautious rule %s, for which %s has padding", rule->id,
                           comparison->functions[SIDE_OLD]->location.file);
      }
      flow_observe(&flow, &new->instructions.items[i], (Needs){0});
    }
  }
}

void comparison_check_unexplained(Comparison *comparison) {
  if (comparison->ignores_nops)
    return;
  const Function *old = comparison->functions[SIDE_OLD];
  Arena *scratch = comparison->scratch;
  uint32_t count = old->instructions.count;
  Judge judge = {comparison, comparison->flow, .after_earlier = NEW(scratch, uint32_t, count),
                 .before_later = NEW(scratch, uint32_t, count),
                 .lacked = NEW(scratch, bool, count)};
  comparison_measure(comparison);
  for (uint32_t b = 0; b < old->blocks.count; b++)
    judge_block(&judge, b);
  if (judge.returns && !old->is_kernel)
    check_entry(comparison);
  if (judge.cautious.count)
    check_cautious(&judge);
}
