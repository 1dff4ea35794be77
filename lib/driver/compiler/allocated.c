#include "driver/compiler/allocated.h"

#include "analysis/trip.h"
#include "driver/compiler/draft/gains.h"
#include "driver/compiler/markers.h"
#include "registers/usage.h"

#include <string.h>

Allocated allocated_read(Compile *compile) {
  Arena *scratch = arena_scratch(compile->arena);
  Function *function = phase_snapshot(compile, scratch);
  phase_mark_conflicts(compile, scratch, function);
  Surroundings surroundings = surroundings_find(scratch, function, compile->request.machine);
  surroundings.launch = phase_launch(compile, function, usage_allocated(function)).launch;
  return (Allocated){compile, scratch, function, surroundings, {0}, NULL};
}

void allocated_add(Allocated *allocated, const Span *span, uint32_t held) {
  Arena *arena = allocated->scratch;
  const Region *region = region_from_span(arena, &allocated->surroundings, span);
  uint32_t loop = region->in_loop ? allocated->function->blocks.items[span->block].loop : NONE;
  APPEND(arena, &allocated->pieces,
         (Piece){*span, held, loop, region, order_identity(arena, region->count)});
}

void allocated_add_chosen(Allocated *allocated, uint32_t least_count) {
  SpanList spans = spans_cut(allocated->scratch, allocated->function, CHOICE_AUTO);
  for (const Span *span = spans.items; span < spans.items + spans.count; span++)
    if (span->chosen && span->end - span->first >= least_count)
      allocated_add(allocated, span, 0);
}

// The allocator only adds and removes instructions, so the members still stand in their order.
static EdgeList hold_members(Arena *arena, const Region *region, uint32_t classes) {
  EdgeList edges = {0};
  uint32_t previous = NONE;
  for (uint32_t node = 0; node < region->count; node++) {
    const Instruction *instruction = &region->instructions[node];
    if (!opcode_matches(instruction->opcode, classes, false) ||
        opcode_has(instruction->opcode, TRAIT_ACCUMULATOR_MOVE) ||
        instruction->flags & INSTRUCTION_SPILL)
      continue;
    if (previous != NONE)
      APPEND(arena, &edges, (Edge){previous, node, EDGE_ARTIFICIAL});
    previous = node;
  }
  return edges;
}

static void use_order(Allocated *allocated, Piece *piece, const uint32_t *order) {
  piece->order = order;
  span_reorder(allocated->function, &piece->span, piece->region->instructions, order);
  surroundings_reorder(&allocated->surroundings, &piece->span, piece->region->instructions, order);
}

// As near to the former order as the edges allow. A new instruction follows the one above it.
static const uint32_t *former_order(Arena *arena, const Region *region,
                                    const uint32_t *former_ids) {
  int32_t *rank = NEW(arena, int32_t, region->count);
  for (uint32_t node = 0; node < region->count; node++) {
    uint32_t id = former_ids[region->instructions[node].id];
    rank[node] = id != NONE ? (int32_t)id : node ? rank[node - 1] : 0;
  }
  return dag_sort(arena, &region->dag, rank);
}

// Returns whether its order changed.
static bool refine(Allocated *allocated, Piece *piece) {
  Compile *compile = allocated->compile;
  Region linked = *piece->region;
  if (linked.count < 2 || span_refusal(allocated->scratch, &piece->span))
    return false;
  Arena *scratch = arena_scratch(allocated->scratch);
  phase_add_dependences(compile, scratch, &linked, hold_members(scratch, &linked, piece->held));
  if (allocated->former_ids)
    linked.host_order = former_order(scratch, &linked, allocated->former_ids);
  const uint32_t *order =
      region_refine(scratch, &linked, &compile->request,
                    span_rarity(&allocated->surroundings, &piece->span), &compile->diagnostics);
  bool changed = memcmp(order, piece->order, linked.count * sizeof *order) != 0;
  use_order(allocated, piece, COPY(allocated->scratch, uint32_t, order, linked.count));
  arena_destroy(scratch);
  return changed;
}

// The search goes by its estimate, so the whole CU has the last word on each loop.
static void refine_loop(Allocated *allocated, Piece *first) {
  Arena *arena = allocated->scratch;
  const Machine *machine = allocated->compile->request.machine;
  Piece *end = allocated->pieces.items + allocated->pieces.count;
  int32_t before = trip_clocks_on_cu(arena, machine, first->region, first->order);
  if (gains_are_exhausted(arena, machine, first->region, before))
    return;
  bool changed = false;
  for (Piece *piece = first; piece < end; piece++)
    changed |= piece->loop == first->loop && refine(allocated, piece);
  if (!changed || gains_are_real(machine, first->region, before,
                                 trip_clocks_on_cu(arena, machine, first->region, first->order)))
    return;
  for (Piece *piece = first; piece < end; piece++)
    if (piece->loop == first->loop)
      use_order(allocated, piece, order_identity(arena, piece->region->count));
}

void allocated_refine(Allocated *allocated) {
  bool *refined = NEW(allocated->scratch, bool, allocated->function->loops.count);
  for (uint32_t i = 0; i < allocated->pieces.count; i++) {
    Piece *piece = &allocated->pieces.items[i];
    bool rare = span_rarity(&allocated->surroundings, &piece->span) != 0;
    // A region that seldom runs is worth neither a second search nor a run of the whole CU.
    if (rare && allocated->former_ids)
      continue;
    if (allocated->compile->request.choice != CHOICE_AUTO || piece->loop == NONE || rare) {
      refine(allocated, piece);
    } else if (!refined[piece->loop]) {
      refine_loop(allocated, piece);
      refined[piece->loop] = true;
    }
  }
}

bool allocated_has_work_left(const Compile *compile) {
  bool left = false;
  for (uint32_t i = 0; i < compile->result.regions.count; i++) {
    const RegionResult *result = &compile->result.regions.items[i];
    left |= (result->is_loose && !result->deferred) ||
            (!region_is_ordered(result) && !result->at_limit);
  }
  return left && compile->request.choice == CHOICE_AUTO;
}

void allocated_apply(Allocated *allocated, bool pin) {
  EditScript script = {0};
  for (uint32_t i = 0; i < allocated->pieces.count; i++) {
    const Piece *piece = &allocated->pieces.items[i];
    Replacement replacement =
        replacement_in_order(allocated->scratch, &piece->span, piece->region, piece->order);
    APPEND(allocated->scratch, &script.replacements,
           pin ? markers_pin(allocated->scratch, replacement) : replacement);
  }
  allocated->compile->calls->apply(allocated->compile->host, &script);
  arena_destroy(allocated->scratch);
}
