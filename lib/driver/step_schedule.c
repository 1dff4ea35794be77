// The step after the compiler's scheduler. Each region is solved in the order that it had before,
// to which its hints refer, and the compiler's order is one more candidate.
#include "driver/step_schedule.h"

#include "schedule/accumulators.h"
#include "schedule/search.h"

#include <string.h>

static void find_limits(Step *step) {
  const Function *function = step->function;
  const Machine *machine = step->compile->request.machine;
  Pressure peak = liveness_peak(step->scratch, &step->surroundings.liveness);
  uint32_t waves =
      MINIMUM(machine_occupancy(machine, peak), machine_workgroup_occupancy(machine, function));
  waves = function->most_waves ? MINIMUM(waves, function->most_waves) : waves;
  step->spill_limit = pressure_minimum(function->allocatable, machine_register_limit(machine, 1));
  step->occupancy_limit =
      pressure_minimum(step->spill_limit, machine_register_limit(machine, waves));
}

static bool was_in(const Step *step, const Span *former, const Instruction *instruction) {
  uint32_t id = step->former_ids[instruction->id];
  return id >= former->first && id < former->end;
}

// The compiler may have sunk a cheap instruction into the region. It can stand at the top if it
// shares no register with the instructions above it, other than by reading.
static bool newcomers_can_lead(const Step *step, const Span *former, const Instruction *now,
                               uint32_t count) {
  Word *read = bitset_create(step->scratch, step->function->cell_count);
  Word *written = bitset_create(step->scratch, step->function->cell_count);
  bool clash = false;
  for (const Instruction *instruction = now; instruction < now + count; instruction++) {
    if (was_in(step, former, instruction)) {
      FOR_EACH_CELL (cell, instruction, OPERAND_READ)
        bitset_add(read, cell);
      FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
        bitset_add(written, cell);
      continue;
    }
    clash |= opcode_has(instruction->opcode, TRAIT_LOADS | TRAIT_STORES | TRAIT_SIDE_EFFECTS) &&
             !(instruction->flags & INSTRUCTION_INVARIANT);
    FOR_EACH_CELL (cell, instruction, OPERAND_READ | OPERAND_WRITE)
      clash |= bitset_has(written, cell);
    FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
      clash |= bitset_has(read, cell);
  }
  return !clash;
}

// Puts the span back in its former order, and gives it its hints. Returns the compiler's order of
// the nodes, or NULL if the former order cannot be had.
static const uint32_t *restore(Step *step, Span *span, const Span *former) {
  Arena *arena = step->compile->arena;
  uint32_t count = span->end - span->first;
  const Instruction *now =
      COPY(step->scratch, Instruction, step->function->instructions.items + span->first, count);
  if (!newcomers_can_lead(step, former, now, count))
    return NULL;
  int32_t *rank = NEW(step->scratch, int32_t, count);
  for (uint32_t i = 0; i < count; i++)
    rank[i] = was_in(step, former, &now[i]) ? (int32_t)step->former_ids[now[i].id] : -1;
  Dag unrelated = dag_build(step->scratch, count, (EdgeList){0});
  const uint32_t *order = dag_sort(step->scratch, &unrelated, rank);
  span_reorder(step->function, span, now, order);
  uint32_t above = 0;
  for (uint32_t i = 0; i < former->hints.count; i++) {
    Hint hint = former->hints.items[i];
    while (above < count && rank[order[above]] < (int32_t)hint.position)
      above++;
    hint.position = span->first + above;
    APPEND(arena, &span->hints, hint);
  }
  return (const uint32_t *)order_positions(arena, order, count);
}

RegionResult step_solve_task(const Step *step, const Task *task, const Request *request,
                             Diagnostics *diagnostics) {
  RegionResult result = driver_schedule_region(step->compile->arena, task->region, request,
                                               task->chosen, diagnostics);
  span_reorder(step->function, task->span, task->region->instructions, result.order);
  // Where the compiler's own order breaks a wait, ours must hold even if it is no better.
  result.left_alone &= result.order == task->region->host_order;
  return result;
}

static void schedule_span(Step *step, Span *span, const Span *former) {
  Compile *compile = step->compile;
  const uint32_t *host_order = restore(step, span, former);
  if (!host_order) {
    step_decline(compile, former, "LLVM's scheduler rewrote the region");
    return;
  }
  Task task = {span, region_from_span(compile->arena, &step->surroundings, span), former->chosen};
  task.region->host_order = host_order;
  task.region->occupancy_limit = step->occupancy_limit;
  task.region->spill_limit = step->spill_limit;
  step_add_dependences(compile, compile->arena, task.region, (EdgeList){0});
  APPEND(step->scratch, &step->tasks, task);
  APPEND(compile->arena, &compile->result.regions,
         step_solve_task(step, &task, &compile->request, &compile->diagnostics));
}

static bool reordered_any(const Compile *compile) {
  for (uint32_t i = 0; i < compile->result.regions.count; i++)
    if (!compile->result.regions.items[i].left_alone)
      return true;
  return false;
}

static void apply_orders(const Step *step) {
  const Compile *compile = step->compile;
  for (uint32_t i = 0; i < compile->result.regions.count; i++) {
    const RegionResult *result = &compile->result.regions.items[i];
    const Region *region = result->region;
    if (!region->count || result->left_alone)
      continue;
    const uint32_t *ids = step_ids(step->scratch, region, result->order);
    if (memcmp(result->order, region->host_order, region->count * sizeof(uint32_t)) != 0)
      compile->calls->reorder(compile->host, ids, region->count);
    compile->calls->mark(compile->host, ids, region->count, i);
  }
}

static void schedule_spans(Step *step) {
  Compile *compile = step->compile;
  // A scheduler moves no boundary, so the spans correspond.
  SpanList spans = spans_cut(step->scratch, step->function, CHOICE_HINTS);
  for (uint32_t i = 0; i < compile->spans.count; i++) {
    const Span *former = &compile->spans.items[i];
    if (span_has_work(former) && spans.count == compile->spans.count)
      schedule_span(step, &spans.items[i], former);
    else if (span_has_work(former))
      step_decline(compile, former, "LLVM's scheduler changed the function's regions");
  }
}

static void schedule(void *context) {
  Compile *compile = context;
  Step step = {.compile = compile,
               .scratch = arena_scratch(compile->arena),
               .function = step_snapshot(compile, compile->arena)};
  step.former_ids = compile->calls->recall_ids(compile->host, step.scratch);
  step.surroundings = surroundings_find(compile->arena, step.function, compile->request.machine);
  find_limits(&step);
  bool has_agprs =
      step_may_edit(compile) && compile->subject.kernel && step.spill_limit.in[POOL_AGPR];
  if (has_agprs)
    accumulators_release(step.scratch, step.function);
  schedule_spans(&step);
  compile->active = compile->edited || reordered_any(compile);
  if (compile->active) {
    step_fit_into_vgprs(&step);
    apply_orders(&step);
    Pressure peak = liveness_peak(step.scratch, &step.surroundings.liveness);
    // With one wave a SIMD the AGPRs are free, so the VGPRs are not even filled to the brim.
    bool alone = step.occupancy_limit.in[POOL_VECTOR] > step.spill_limit.in[POOL_VGPR];
    Pressure room = alone ? search_usable(step.spill_limit) : step.spill_limit;
    if (has_agprs && peak.in[POOL_VECTOR] - peak.in[POOL_AGPR] > room.in[POOL_VGPR])
      step_move_to_agprs(compile, step.spill_limit);
  }
  arena_destroy(step.scratch);
}

void compile_schedule(Compile *compile, Host *host) { step_run(compile, host, schedule); }
