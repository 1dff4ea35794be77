#include "driver/compiler/draft/rotate.h"

#include "analysis/trip.h"
#include "driver/compiler/draft/gains.h"
#include "driver/compiler/draft/vgprs.h"
#include "driver/compiler/markers.h"
#include "schedule/rotation.h"
#include "verify/edits/rotation.h"

bool rotate_is_wanted(const Request *request) {
  return request->choice == CHOICE_AUTO && !request->no_rotation && !request->keep_accumulators;
}

static InstructionList branches_of(const Function *function, const Span *span) {
  return (InstructionList){function->instructions.items + span->end,
                           function->blocks.items[span->block].end - span->end, 0};
}

// A hint or a boundary is the author's own order. Inline assembly may define a label, which a copy
// would define again.
static bool can_rotate(const Function *function, Task task, const RegionResult *result) {
  const Block *block = &function->blocks.items[task.span->block];
  if (!task.brief.chosen || task.brief.at_limit || !task.region->in_loop ||
      result->outcome == REGION_INPUT_HELD || result->plan->constraints.count ||
      task.span->first != block->first || block->successors.count != 2 ||
      function->loops.items[block->loop].blocks.count != 1 || task.region->asm_loaded)
    return false;
  for (uint32_t i = block->first; i < block->end; i++) {
    const Instruction *instruction = &function->instructions.items[i];
    if (opcode_has(instruction->opcode, TRAIT_INLINE_ASM) ||
        (i >= task.span->end && !opcode_has(instruction->opcode, TRAIT_BRANCH)))
      return false;
    FOR_EACH_CELL (cell, instruction, i >= task.span->end ? OPERAND_WRITE : 0)
      return false;
  }
  return true;
}

static bool is_proved(const Draft *draft, Task task, const Rotated *rotated) {
  uint32_t count = task.region->count, *order = NEW(draft->arena, uint32_t, count);
  bool *is_deferred = NEW(draft->arena, bool, count);
  for (uint32_t i = 0; i < count; i++) {
    order[i] = rotated->origins[rotated->best.order[i]];
    is_deferred[rotated->origins[i]] = i < rotated->deferred;
  }
  const char *objection = verify_rotation(
      draft->arena, task.region, branches_of(draft->function, task.span), order, is_deferred);
  if (objection)
    diagnose(&draft->proposal->diagnostics, SEVERITY_WARNING, task.region->instructions->location,
             "%s is not rotated, since the checker refused that: %s", task.region->block,
             objection);
  return !objection;
}

// First a plain reordering puts the deferred work last, and then the rotation takes it from there.
static Rotation write_edits(Arena *arena, const Span *span, const Rotated *rotated,
                            Replacement *reordering) {
  const Region *region = rotated->region;
  const uint32_t *order = rotated->best.order;
  Rotation rotation = {span->block, rotated->deferred,
                       replacement_in_order(arena, span, region, order)};
  *reordering = (Replacement){span->first, span->end, {0}};
  for (int deferred = 0; deferred < 2; deferred++)
    for (uint32_t i = 0, next = deferred ? 0 : rotated->deferred; i < region->count; i++)
      if ((order[i] < rotated->deferred) == deferred) {
        APPEND(arena, &reordering->code, region->instructions[order[i]]);
        rotation.trip.code.items[i].id = span->first + next++;
      }
  return rotation;
}

// The baseline stays the compiler's own order, so that reports show what the loop was.
static void adopt(Draft *draft, uint32_t index, const Rotated *rotated, int32_t before,
                  int32_t after) {
  Arena *arena = draft->arena;
  RegionResult *result = &draft->proposal->results.items[index];
  uint32_t count = rotated->region->count, *baseline = NEW(arena, uint32_t, count);
  const int32_t *nodes = order_positions(arena, rotated->origins, count);
  for (uint32_t i = 0; i < count; i++)
    baseline[i] = (uint32_t)nodes[result->baseline[i]];
  result->after.clocks = before;
  result->unrotated = COPY(arena, RegionResult, result, 1);
  result->region = draft->proposal->tasks.items[index].region = rotated->region;
  result->baseline = baseline;
  result->order = rotated->best.order;
  result->deferred = rotated->deferred;
  result->outcome = REGION_SCHEDULED;
  result->after = (Measure){after, rotated->best.peak};
  result->notes.count = 0;
  draft_use_order(draft, index, result->order);
  APPEND(arena, &draft->timed,
         (Timed){index, draft->launch.launch.waves,
                 COPY(arena, const uint32_t *, &result->order, 1), after});
}

// The peeled trip and the values that cross the back edge make the allocator's task harder. With
// AGPRs, iglp does not pack the registers itself. A loop that is that full already keeps its own.
static int32_t margin_for(const RegionResult *result) {
  const Region *region = result->region;
  if (region->occupancy_limit.in[POOL_VECTOR] <= region->spill_limit.in[POOL_VGPR])
    return 0;
  int32_t spare = search_usable(region->occupancy_limit).in[POOL_VECTOR] -
                  result->after.pressure.in[POOL_VECTOR];
  return MAXIMUM(heuristics.margin_step, MINIMUM(spare, heuristics.rotation_margin));
}

static void rotate_loop(Draft *draft, uint32_t index) {
  Arena *arena = draft->arena;
  Proposal *proposal = draft->proposal;
  const Machine *machine = proposal->request->machine;
  Task task = proposal->tasks.items[index];
  const uint32_t *order = proposal->results.items[index].order;
  int32_t before = gains_trip_clocks(draft, index);
  int32_t enough = before - before / heuristics.rotation_gain_share;
  if (gains_are_exhausted(arena, machine, task.region, enough))
    return;
  Region lean = *task.region;
  lean.occupancy_limit.in[POOL_VECTOR] -=
      margin_for(&proposal->results.items[index]) + draft->budget.rotation_margin;
  Rotated rotated = rotation_search(arena, &lean, machine, order,
                                    region_work(task.region, proposal->request, true));
  if (!rotated.region)
    return;
  int32_t after = trip_clocks_on_cu(arena, machine, rotated.region, rotated.best.order);
  if (after > enough || !is_proved(draft, task, &rotated))
    return;
  Replacement reordering;
  Rotation rotation = write_edits(arena, task.span, &rotated, &reordering);
  if (!vgprs_refit(draft, edit_rotation(arena, draft->function, &rotation)))
    return;
  rotation.trip = markers_around(arena, rotation.trip, index);
  APPEND(arena, &proposal->script.replacements, reordering);
  APPEND(arena, &proposal->script.rotations, rotation);
  adopt(draft, index, &rotated, before, after);
}

void rotate_loops(Draft *draft) {
  const Proposal *proposal = draft->proposal;
  for (uint32_t i = 0; i < proposal->tasks.count; i++)
    if (can_rotate(draft->function, proposal->tasks.items[i], &proposal->results.items[i]))
      rotate_loop(draft, i);
}

void rotate_explain(const Draft *draft) {
  const RegionResultList *results = &draft->proposal->results;
  for (const RegionResult *result = results->items; result < results->items + results->count;
       result++) {
    uint32_t products = 0;
    for (uint32_t node = 0; node < result->deferred; node++)
      products += result->region->instructions[node].opcode->kind == KIND_MATRIX;
    if (result->deferred)
      phase_note(draft->compile,
                 "%s is rotated: %u of its matrix instructions and %u others run in the next trip, "
                 "which takes it from %d to %d modelled clocks; no-rotation turns this off",
                 result->region->block, products, result->deferred - products,
                 result->unrotated->after.clocks, result->after.clocks);
  }
}
