// A hazard that no rule knows is between two instructions a short way apart. Around a place where
// one is suspected, such pairs must be no closer than they were.
#include "verify/comparison/comparison.h"

#include "isa/operands.h"
#include "machine/hazards/rules.h"
#include "program/address.h"

#include <string.h>

enum { VECTOR_WINDOW = 10, MOST_NEIGHBOURS = 1024 };

static Distance plus(Distance a, Distance b) {
  return (Distance){a.states + b.states, a.vectors + b.vectors};
}

static Distance worth(const Instruction *instruction) {
  Kind kind = instruction->opcode->kind;
  if (instruction->opcode->operation == OP_SCALAR_NOP)
    return (Distance){1 + (uint32_t)(instruction_immediate(instruction) & 15), 0};
  return (Distance){kind != KIND_NONE, kind >= KIND_VECTOR && kind <= KIND_MATRIX};
}

static bool is_changed(const Comparison *comparison, uint32_t b) {
  const Block *old = &comparison->functions[SIDE_OLD]->blocks.items[b];
  const Block *new = &comparison->functions[SIDE_NEW]->blocks.items[b];
  bool changed = old->end - old->first != new->end - new->first ||
                 (comparison->rotated && comparison->is_rotated[b]);
  for (uint32_t i = 0; !changed && i < old->end - old->first; i++)
    changed = strcmp(comparison_at(comparison, SIDE_OLD, old->first + i)->text,
                     comparison_at(comparison, SIDE_NEW, new->first + i)->text) != 0;
  return changed;
}

// Distances end at the windows, so each block is visited a bounded number of times.
static Distance *find_changes(const Comparison *comparison, bool upwards) {
  const Function *old = comparison->functions[SIDE_OLD];
  Distance *ways = NEW(comparison->scratch, Distance, old->blocks.count);
  IndexList pending = {0};
  for (uint32_t b = 0; b < old->blocks.count; b++) {
    if (comparison->changed[b])
      APPEND(comparison->scratch, &pending, b);
    else
      ways[b] = (Distance){HAZARD_WINDOW, VECTOR_WINDOW};
  }
  while (pending.count) {
    uint32_t b = pending.items[--pending.count];
    const Block *block = &old->blocks.items[b];
    Distance way = ways[b];
    if (!comparison->changed[b])
      way = plus(way, comparison_distance(comparison, SIDE_OLD, block->first, block->end));
    const IndexList *others = upwards ? &block->successors : &block->predecessors;
    for (uint32_t i = 0; i < others->count; i++) {
      Distance *known = &ways[others->items[i]];
      if (way.states < known->states || way.vectors < known->vectors)
        APPEND(comparison->scratch, &pending, others->items[i]);
      *known = (Distance){MINIMUM(way.states, known->states), MINIMUM(way.vectors, known->vectors)};
    }
  }
  return ways;
}

void comparison_measure(Comparison *comparison) {
  for (Side side = 0; side < SIDE_COUNT; side++) {
    uint32_t count = comparison->functions[side]->instructions.count;
    Distance *sums = comparison->sums[side] = NEW(comparison->scratch, Distance, count + 1);
    for (uint32_t i = 0; i < count; i++)
      sums[i + 1] = plus(sums[i], worth(comparison_at(comparison, side, i)));
  }
  uint32_t blocks = comparison->functions[SIDE_OLD]->blocks.count;
  comparison->changed = NEW(comparison->scratch, bool, blocks);
  for (uint32_t b = 0; b < blocks; b++)
    comparison->changed[b] = is_changed(comparison, b);
  for (int upwards = 0; upwards <= 1; upwards++)
    comparison->to_change[upwards] = find_changes(comparison, upwards);
}

Distance comparison_distance(const Comparison *comparison, Side side, uint32_t first,
                             uint32_t end) {
  const Distance *sums = comparison->sums[side];
  return (Distance){sums[end].states - sums[first].states, sums[end].vectors - sums[first].vectors};
}

typedef struct Neighbour {
  uint32_t index; // on the old side
  Distance apart[SIDE_COUNT];
} Neighbour;

typedef struct Walk {
  Comparison *comparison;
  bool upwards, by_vectors;
  bool meets_rotation;
  uint32_t steps;
  LIST(Neighbour) found;
} Walk;

static bool is_near(const Walk *walk, Distance distance) {
  return distance.states < HAZARD_WINDOW || (walk->by_vectors && distance.vectors < VECTOR_WINDOW);
}

static bool reaches_change(const Walk *walk, const Cut *cut) {
  const Comparison *comparison = walk->comparison;
  const Block *block = &comparison->functions[SIDE_OLD]->blocks.items[cut->block];
  Distance inside =
      walk->upwards ? comparison_distance(comparison, SIDE_OLD, block->first, cut->first[SIDE_OLD])
                    : comparison_distance(comparison, SIDE_OLD, cut->end[SIDE_OLD], block->end);
  return comparison->changed[cut->block] ||
         is_near(walk, plus(inside, comparison->to_change[walk->upwards][cut->block]));
}

// `from` is a place between two instructions on each side, which is `so_far` from the walk's start.
static void walk_block(Walk *walk, uint32_t b, const uint32_t *from, const Distance *so_far) {
  Comparison *comparison = walk->comparison;
  const Block *block = &comparison->functions[SIDE_OLD]->blocks.items[b];
  uint32_t count = walk->upwards ? from[SIDE_OLD] - block->first : block->end - from[SIDE_OLD];
  for (uint32_t k = 0; k < count; k++) {
    Neighbour next = {.index = walk->upwards ? from[SIDE_OLD] - 1 - k : from[SIDE_OLD] + k};
    uint32_t at[SIDE_COUNT] = {next.index, comparison->partners[SIDE_OLD][next.index]};
    for (Side side = 0; side < SIDE_COUNT && at[side] != NONE; side++)
      next.apart[side] =
          plus(so_far[side], walk->upwards
                                 ? comparison_distance(comparison, side, at[side] + 1, from[side])
                                 : comparison_distance(comparison, side, from[side], at[side]));
    if (!is_near(walk, next.apart[SIDE_OLD]) || ++walk->steps > MOST_NEIGHBOURS)
      return;
    walk->meets_rotation |= comparison->rotated && comparison->is_rotated[b];
    if (at[SIDE_NEW] != NONE)
      APPEND(comparison->scratch, &walk->found, next);
  }
  const IndexList *others = walk->upwards ? &block->predecessors : &block->successors;
  for (uint32_t i = 0; i < others->count && walk->steps <= MOST_NEIGHBOURS; i++) {
    uint32_t edges[SIDE_COUNT];
    Distance beyond[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
      const Block *blocks = comparison->functions[side]->blocks.items;
      edges[side] = walk->upwards ? blocks[others->items[i]].end : blocks[others->items[i]].first;
      beyond[side] =
          plus(so_far[side],
               walk->upwards ? comparison_distance(comparison, side, blocks[b].first, from[side])
                             : comparison_distance(comparison, side, from[side], blocks[b].end));
    }
    walk_block(walk, others->items[i], edges, beyond);
  }
}

// An access has read its registers within two wait states, and counters guard its result.
static bool may_conflict(const Instruction *a, const Instruction *b, Distance apart) {
  if (opcode_has(a->opcode, TRAIT_UNMODELLED | TRAIT_CALL))
    return true;
  if (opcode_has(b->opcode, TRAIT_UNMODELLED | TRAIT_CALL) || address_jumps(b->opcode))
    return !opcode_has(a->opcode, TRAIT_LOADS | TRAIT_STORES) || apart.states < 2;
  for (uint32_t i = 0; i < a->operand_count; i++)
    for (uint32_t k = 0; k < b->operand_count; k++)
      if ((a->operands[i].flags | b->operands[k].flags) & OPERAND_WRITE &&
          a->operands[i].cell != CELL_SCC && operands_overlap(&a->operands[i], &b->operands[k]))
        return true;
  return false;
}

// Returns false after an objection.
static bool check_pair(const Walk *walk, const Cut *cut, Neighbour above, Neighbour below) {
  Comparison *comparison = walk->comparison;
  Distance apart[SIDE_COUNT];
  for (Side side = 0; side < SIDE_COUNT; side++)
    apart[side] = plus(plus(above.apart[side], below.apart[side]),
                       comparison_distance(comparison, side, cut->first[side], cut->end[side]));
  bool closer = walk->by_vectors ? apart[SIDE_NEW].vectors < apart[SIDE_OLD].vectors
                                 : apart[SIDE_NEW].states < apart[SIDE_OLD].states;
  if (!closer || !is_near(walk, plus(above.apart[SIDE_OLD], below.apart[SIDE_OLD])) ||
      (!cut->parts_any &&
       !may_conflict(comparison_at(comparison, SIDE_OLD, above.index),
                     comparison_at(comparison, SIDE_OLD, below.index), apart[SIDE_NEW])))
    return true;
  comparison_doubt(
      comparison, comparison->partners[SIDE_OLD][below.index],
      "it has come closer to %s, and no rule says what %s needs",
      comparison_cite(comparison, SIDE_NEW, comparison->partners[SIDE_OLD][above.index]),
      comparison_cite(comparison, SIDE_OLD, cut->cause));
  return false;
}

void comparison_check_distances(Comparison *comparison, const Cut *cut, bool by_vectors) {
  Walk up = {comparison, true, .by_vectors = by_vectors};
  Walk down = {comparison, false, .by_vectors = by_vectors};
  if (!reaches_change(&up, cut) && !reaches_change(&down, cut))
    return;
  Arena *kept = comparison->scratch;
  comparison->scratch = arena_scratch(kept);
  const Distance none[SIDE_COUNT] = {0};
  walk_block(&up, cut->block, cut->first, none);
  walk_block(&down, cut->block, cut->end, none);
  bool sound = !up.meets_rotation && !down.meets_rotation;
  if (!sound)
    comparison_doubt(comparison, comparison->functions[SIDE_NEW]->blocks.items[cut->block].first,
                     "a rotated loop is within reach of %s, and no rule says what that needs",
                     comparison_cite(comparison, SIDE_OLD, cut->cause));
  for (uint32_t i = 0; sound && i < up.found.count; i++)
    for (uint32_t k = 0; sound && k < down.found.count; k++)
      sound = check_pair(&up, cut, up.found.items[i], down.found.items[k]);
  if (sound && MAXIMUM(up.steps, down.steps) > MOST_NEIGHBOURS)
    comparison_doubt(comparison, comparison->functions[SIDE_NEW]->blocks.items[cut->block].first,
                     "too many paths lead through %s, and no rule says what it needs",
                     comparison_cite(comparison, SIDE_OLD, cut->cause));
  arena_destroy(comparison->scratch);
  comparison->scratch = kept;
}
