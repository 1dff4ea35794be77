#include "schedule/rotation.h"

#include "dag/derive.h"
#include "dag/effects.h"
#include "schedule/moves/polish.h"

// A physical register would have to stay live from one block into another.
static bool names_only_virtual(const Instruction *instruction) {
  FOR_EACH_CELL (cell, instruction, OPERAND_READ | OPERAND_WRITE) {
    bool is_state = cell == CELL_EXEC || cell == CELL_EXEC + 1 || cell == CELL_MODE;
    if (cell < CELL_FIRST_VIRTUAL && (!is_state || cell_of->flags & OPERAND_WRITE))
      return false;
  }
  return true;
}

// The nodes that can wait for the next trip, with all that depends on them.
static const bool *find_deferrable(Arena *arena, const Region *region) {
  bool *deferrable = NEW(arena, bool, region->count);
  for (uint32_t node = region->count; node-- > 0;) {
    const Instruction *instruction = &region->instructions[node];
    Effects effects = effects_of(region->wait_encoding, instruction);
    deferrable[node] = names_only_virtual(instruction) && !effects.pinned && !effects.ordered &&
                       !(effects.counters & region->counted_waits);
    Neighbours successors = region->dag.successors[node];
    for (uint32_t i = 0; i < successors.count; i++)
      deferrable[node] &= deferrable[successors.edges[i].to];
  }
  return deferrable;
}

// Each part keeps its edges. The host's facts hold within one trip, so the edges between the parts
// come from their operands.
static void link_parts(Arena *arena, const Region *old, const Rotated *rotated) {
  Region *region = rotated->region;
  const int32_t *nodes = order_positions(arena, rotated->origins, old->count);
  region->disjoint = matrix_create(arena, old->count);
  for (uint32_t node = 0; old->disjoint.rows && node < old->count; node++)
    FOR_EACH_BIT (other, matrix_row(old->disjoint, node), old->disjoint.words)
      if (((uint32_t)nodes[node] < rotated->deferred) ==
          ((uint32_t)nodes[other] < rotated->deferred))
        bitset_add(matrix_row(region->disjoint, nodes[node]), nodes[other]);
  EdgeList edges = {0}, derived = {0};
  for (const Edge *edge = old->dag.edges.items; edge < old->dag.edges.items + old->dag.edges.count;
       edge++)
    if (nodes[edge->from] < nodes[edge->to])
      APPEND(arena, &edges, (Edge){nodes[edge->from], nodes[edge->to], edge->kind});
  derive_dependences(arena, region, &derived);
  for (uint32_t i = 0; i < derived.count; i++)
    if (derived.items[i].from < rotated->deferred && derived.items[i].to >= rotated->deferred)
      APPEND(arena, &edges, derived.items[i]);
  region->dag = dag_build(arena, region->count, edges);
}

// Defers what can be deferred from position `cut` of the order on.
static Rotated rotate(Arena *arena, const Region *old, const uint32_t *order,
                      const bool *deferrable, uint32_t cut) {
  uint32_t *origins = NEW(arena, uint32_t, old->count), count = 0;
  for (uint32_t i = cut; i < old->count; i++)
    if (deferrable[order[i]])
      origins[count++] = order[i];
  Rotated rotated = {COPY(arena, Region, old, 1), count, origins, {0}};
  for (uint32_t i = 0; i < old->count; i++)
    if (i < cut || !deferrable[order[i]])
      origins[count++] = order[i];
  Instruction *instructions = NEW(arena, Instruction, count);
  for (uint32_t node = 0; node < count; node++)
    instructions[node] = old->instructions[origins[node]];
  rotated.region->instructions = instructions;
  rotated.region->hints = (HintList){0};
  rotated.region->host_order = NULL;
  rotated.region->live_out = values_live_above(arena, rotated.region, rotated.deferred);
  link_parts(arena, old, &rotated);
  return rotated;
}

static bool is_product(const Region *region, uint32_t node) {
  return region->instructions[node].opcode->kind == KIND_MATRIX;
}

// The position of the first deferrable product that needs vector work on another product's result,
// as attention's second product needs the softmax of its first. NONE if there is none.
static uint32_t find_second_stage(Arena *arena, const Region *region, const uint32_t *order,
                                  const bool *deferrable) {
  enum { UNRELATED, PRODUCT, WORKED_ON };
  uint8_t *stage = NEW(arena, uint8_t, region->cell_count);
  for (uint32_t i = 0; i < region->count; i++) {
    const Instruction *instruction = &region->instructions[order[i]];
    uint8_t latest = UNRELATED;
    FOR_EACH_CELL (cell, instruction, OPERAND_READ)
      latest = MAXIMUM(latest, stage[cell]);
    if (is_product(region, order[i]) && latest == WORKED_ON && deferrable[order[i]])
      return i;
    if (is_product(region, order[i]))
      latest = MAXIMUM(latest, PRODUCT);
    else if (latest && instruction->opcode->operation != OP_COPY)
      latest = WORKED_ON;
    FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
      stage[cell] = latest;
  }
  return NONE;
}

// The fewest that can cover a barrier and the first reads.
static uint32_t covering_products(const Region *region) {
  uint32_t products = 0;
  for (uint32_t node = 0; node < region->count; node++)
    products += is_product(region, node);
  return MAXIMUM(products / heuristics.least_deferred_share, 2U);
}

// These defer that many, and then twice as many each time.
static void add_covering_cuts(Arena *arena, const Region *region, const uint32_t *order,
                              const bool *deferrable, uint32_t count, CutList *cuts) {
  uint32_t wanted = covering_products(region), deferred = 0;
  for (uint32_t i = region->count; i-- > 0 && count;) {
    if (!deferrable[order[i]] || !is_product(region, order[i]) || ++deferred < wanted)
      continue;
    APPEND(arena, cuts, (Cut){i, false});
    wanted *= 2;
    count--;
  }
}

// These defer the second stage, and more and more of the vector work between the stages.
static void add_staged_cuts(Arena *arena, const Region *region, const uint32_t *order,
                            uint32_t second_stage, CutList *cuts) {
  uint32_t first = second_stage;
  while (first && !is_product(region, order[first - 1]))
    first--;
  for (uint32_t i = 0; i < heuristics.staged_cuts; i++) {
    uint32_t position = second_stage - (second_stage - first) * i / heuristics.staged_cuts;
    if (!i ||
        cuts->items[cuts->count - 1].position - position > region->count / heuristics.cut_gap_share)
      APPEND(arena, cuts, (Cut){position, true});
  }
}

// This defers the stores that end a trip, so that each load of the next can follow the store that
// frees its registers.
static void add_refilling_cut(Arena *arena, const Region *region, const uint32_t *order,
                              const bool *deferrable, CutList *cuts) {
  uint32_t first = 0;
  while (first < region->count &&
         !(deferrable[order[first]] &&
           opcode_has(region->instructions[order[first]].opcode, TRAIT_STORES)))
    first++;
  if (first < (cuts->count ? cuts->items[cuts->count - 1].position : region->count))
    APPEND(arena, cuts, (Cut){first, false});
}

CutList rotation_cuts(Arena *arena, const Region *region, const uint32_t *order,
                      const bool *deferrable) {
  CutList cuts = {0};
  uint32_t second_stage = find_second_stage(arena, region, order, deferrable);
  if (second_stage != NONE)
    add_staged_cuts(arena, region, order, second_stage, &cuts);
  add_covering_cuts(arena, region, order, deferrable, heuristics.covering_cuts, &cuts);
  add_refilling_cut(arena, region, order, deferrable, &cuts);
  return cuts;
}

// 1 for each node that waits for a deferred product, else 0.
static const int32_t *find_dependants(Arena *arena, const Rotated *rotated) {
  const Dag *dag = &rotated->region->dag;
  int32_t *waits = NEW(arena, int32_t, dag->count);
  for (uint32_t node = 0; node < dag->count; node++) {
    waits[node] = node < rotated->deferred && is_product(rotated->region, node);
    for (uint32_t i = 0; i < dag->predecessors[node].count; i++)
      waits[node] |= waits[dag->predecessors[node].edges[i].from];
  }
  return waits;
}

// A list scheduler would start the deferred products at once, and have none left for the stall that
// they are to cover. So the last `count` of them are held below `gate`.
static Dag hold_products(Arena *arena, const Rotated *rotated, uint32_t gate, uint32_t count) {
  EdgeList edges = {0};
  for (uint32_t node = rotated->deferred; gate != NONE && node-- > 0 && edges.count < count;)
    if (is_product(rotated->region, node))
      APPEND(arena, &edges, (Edge){gate, node, EDGE_ARTIFICIAL});
  return dag_extend(arena, &rotated->region->dag, edges);
}

// The last barrier above the trip's own products, or for a staged cut the last of those products.
// It waits for no deferred product. NONE if there is none.
static uint32_t find_gate(const Rotated *rotated, Cut cut, const int32_t *waits) {
  const Region *region = rotated->region;
  uint32_t gate = NONE;
  for (uint32_t node = rotated->deferred; node < region->count; node++) {
    if (!cut.is_staged && is_product(region, node))
      break;
    if (!waits[node] &&
        (cut.is_staged ? is_product(region, node)
                       : opcode_has(region->instructions[node].opcode, TRAIT_BARRIER)))
      gate = node;
  }
  return gate;
}

Candidate rotation_sketch(Search *search, const Rotated *rotated, Cut cut, uint64_t work) {
  Arena *arena = search->arena;
  const int32_t *waits = find_dependants(arena, rotated);
  Dag held = hold_products(arena, rotated, find_gate(rotated, cut, waits),
                           cut.is_staged ? NONE : 2 * covering_products(rotated->region));
  const int32_t *rank = cut.is_staged ? waits : NEW(arena, int32_t, held.count);
  Candidate outlined =
      search_improve(search, &held, search_judge(search, dag_sort(arena, &held, rank)),
                     work / heuristics.held_share);
  return search_improve(search, &rotated->region->dag, outlined, work / heuristics.cut_share);
}

Candidate rotation_finish(Search *search, Candidate sketched, uint64_t work) {
  return search_pick(search, search_and_polish(search, &search->region->dag, sketched,
                                               work * heuristics.rotated_percent / 100));
}

bool rotation_is_promising(const Candidate *sketched, const Candidate *unrotated) {
  return sketched->excess <= unrotated->excess &&
         candidate_clocks(sketched) <= candidate_clocks(unrotated);
}

Rotated rotation_search(Arena *arena, const Region *region, const Machine *machine,
                        const uint32_t *order, uint64_t work) {
  Arena *scratch = arena_scratch(arena);
  const bool *deferrable = find_deferrable(scratch, region);
  CutList cuts = rotation_cuts(scratch, region, order, deferrable);
  Candidate unrotated = search_judge(search_create(scratch, region, machine), order), best = {0};
  uint64_t work_each = work * heuristics.usual_cuts / MAXIMUM(cuts.count, heuristics.usual_cuts);
  Search *leader = NULL;
  uint32_t chosen = NONE;
  for (const Cut *cut = cuts.items; cut < cuts.items + cuts.count; cut++) {
    Rotated tried = rotate(scratch, region, order, deferrable, cut->position);
    Pressure carried = values_find(scratch, tried.region).at_entry;
    if (pressure_excess(carried, search_usable(region->occupancy_limit)) > unrotated.excess)
      continue;
    Search *search = search_create(scratch, tried.region, machine);
    Candidate found = rotation_sketch(search, &tried, *cut, work_each);
    if (!leader || candidate_beats(&found, &best)) {
      leader = search;
      best = found;
      chosen = cut->position;
    }
  }
  if (leader && rotation_is_promising(&best, &unrotated))
    best = rotation_finish(leader, best, work);
  Rotated rotated = {0};
  if (leader && candidate_beats(&best, &unrotated)) {
    rotated = rotate(arena, region, order, deferrable, chosen);
    rotated.best = best;
    rotated.best.order = COPY(arena, uint32_t, best.order, region->count);
  }
  arena_destroy(scratch);
  return rotated;
}
