// The padding that the hazard rules do not judge.
//
// s_delay_alu and s_clause name other instructions by counting, so they go stale when those move.
// One is good if it names what an original one named, or if it is true as it stands.
#include "isa/operands.h"
#include "verify/comparison/comparison.h"

#include <string.h>

enum { FURTHEST = 64, FIRST_TRANS = 5, FIRST_OTHER = 8 };

// For s_delay_alu, two consumers each followed by its producer; for s_clause, its members.
typedef struct Named {
  uint32_t count, items[FURTHEST];
} Named;

static uint32_t next_issued(const Function *function, uint32_t index) {
  for (uint32_t i = index + 1; index != NONE && i < function->instructions.count; i++)
    if (!opcode_has(function->instructions.items[i].opcode, TRAIT_META))
      return i;
  return NONE;
}

static uint32_t producer_of(const Function *function, uint32_t consumer, uint32_t id) {
  if (consumer == NONE || id == 0 || id >= FIRST_OTHER)
    return NONE;
  uint32_t classes = id >= FIRST_TRANS ? CLASS_TRANS : CLASS_VALU | CLASS_MFMA;
  uint32_t left = id >= FIRST_TRANS ? id - FIRST_TRANS + 1 : id;
  for (uint32_t i = consumer; i-- > consumer - MINIMUM(consumer, FURTHEST);)
    if (function->instructions.items[i].opcode->classes & classes && --left == 0)
      return i;
  return NONE;
}

static Named named_by(const Function *function, uint32_t index) {
  const Instruction *instruction = &function->instructions.items[index];
  uint32_t bits = (uint32_t)instruction_immediate(instruction), next = next_issued(function, index);
  Named named = {0};
  if (instruction->opcode->operation == OP_CLAUSE) {
    for (; named.count <= (bits & 63); next = next_issued(function, next))
      named.items[named.count++] = next;
    return named;
  }
  for (uint32_t shift = 0; shift <= 7; shift += 7) {
    uint32_t id = bits >> shift & 15;
    for (uint32_t skip = shift ? bits >> 4 & 7 : 0; skip > 0; skip--)
      next = next_issued(function, next);
    if (id) {
      named.items[named.count++] = next;
      named.items[named.count++] = producer_of(function, next, id);
    }
  }
  return named;
}

static bool is_true(const Function *function, bool is_clause, const Named *named) {
  const Instruction *code = function->instructions.items;
  for (uint32_t i = 0; i < named->count; i++)
    if (named->items[i] == NONE)
      return false;
  for (uint32_t i = 1; i < named->count; i += is_clause ? 1 : 2) {
    const Instruction *above = &code[named->items[i - 1]], *own = &code[named->items[i]];
    if (is_clause ? own->opcode->classes != above->opcode->classes ||
                        own->opcode->kind != above->opcode->kind
                  : !instruction_feeds(own, above))
      return false;
  }
  return true;
}

static bool names_the_same(const Comparison *comparison, const Named *old, const Named *new) {
  for (uint32_t i = 0; i < new->count; i++) {
    if ((old->items[i] == NONE) != (new->items[i] == NONE))
      return false;
    if (new->items[i] == NONE)
      continue;
    // Waits and nops have no partners.
    uint32_t partner = comparison->partners[SIDE_NEW][new->items[i]];
    if (partner != old->items[i] &&
        (partner != NONE || comparison->partners[SIDE_OLD][old->items[i]] != NONE))
      return false;
  }
  return true;
}

// Looks among the waits and padding that stood above the same instruction, or at the block's end.
static bool stood_before(const Comparison *comparison, uint32_t block, uint32_t index,
                         const Named *named) {
  const Function *old = comparison->functions[SIDE_OLD], *new = comparison->functions[SIDE_NEW];
  uint32_t below = index, end = MINIMUM(new->blocks.items[block].end, index + FURTHEST);
  while (below < end && comparison->partners[SIDE_NEW][below] == NONE)
    below++;
  uint32_t from =
      below < end ? comparison->partners[SIDE_NEW][below] : old->blocks.items[block].end;
  for (uint32_t i = from; i-- > from - MINIMUM(from, FURTHEST);) {
    if (strcmp(old->instructions.items[i].text, new->instructions.items[index].text) != 0)
      continue;
    Named before = named_by(old, i);
    if (names_the_same(comparison, &before, named))
      return true;
  }
  return false;
}

static uint32_t nops_above(const Function *function, uint32_t index) {
  uint32_t states = 0;
  for (; index > 0 && function->instructions.items[index - 1].opcode->operation == OP_SCALAR_NOP;
       index--)
    states += (uint32_t)instruction_immediate(&function->instructions.items[index - 1]) + 1;
  return states;
}

// The hazard rules cannot vouch for these, so they keep the nops that stood right above them. From
// gfx11 on, the message that frees a wave's VGPRs may need one.
static void check_nops(Comparison *comparison, uint32_t index) {
  const Opcode *opcode = comparison_at(comparison, SIDE_NEW, index)->opcode;
  if (!opcode_has(opcode, TRAIT_UNMODELLED) &&
      !(comparison->machine->wait_encoding != WAITS_GFX9 && opcode->operation == OP_SEND_MESSAGE))
    return;
  uint32_t partner = comparison->partners[SIDE_NEW][index];
  uint32_t had = nops_above(comparison->functions[SIDE_OLD], partner);
  uint32_t has = nops_above(comparison->functions[SIDE_NEW], index);
  if (has < had)
    comparison_doubt(
        comparison, index,
        "it follows %u wait states of s_nop, and %s followed %u; no rule says how many it needs",
        has, comparison_cite(comparison, SIDE_OLD, partner), had);
}

void comparison_check_padding(Comparison *comparison) {
  const Function *new = comparison->functions[SIDE_NEW];
  for (uint32_t b = 0; b < new->blocks.count; b++) {
    for (uint32_t i = new->blocks.items[b].first; i < new->blocks.items[b].end; i++) {
      check_nops(comparison, i);
      const Opcode *opcode = new->instructions.items[i].opcode;
      bool is_clause = opcode->operation == OP_CLAUSE;
      if (!is_clause && opcode->operation != OP_DELAY_ALU)
        continue;
      Named named = named_by(new, i);
      if (!is_true(new, is_clause, &named) && !stood_before(comparison, b, i, &named))
        comparison_doubt(comparison, i, "it is stale: %s, and none in %s named the same",
                         is_clause ? "the instructions that it counts are not of one kind"
                                   : "what it counts back to is not its consumer's producer",
                         comparison->functions[SIDE_OLD]->location.file);
    }
  }
}
