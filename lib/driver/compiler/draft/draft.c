// Each region is solved in the order that it had before the compiler's scheduler, to which its
// hints refer. The compiler's order is one more candidate.
#include "driver/compiler/draft/draft.h"

#include "dag/derive.h"
#include "machine/gpu.h"
#include "registers/accumulators.h"
#include "schedule/search.h"

Occupancy draft_launch(const Draft *draft, uint32_t waves) {
  Pressure limit = pressure_minimum(draft->function->allocatable,
                                    machine_register_limit(draft->compile->request.machine, waves));
  Pressure taken = {{[POOL_VECTOR] = limit.in[POOL_VECTOR], [POOL_SGPR] = limit.in[POOL_SGPR]}};
  return phase_launch(draft->compile, draft->function, taken);
}

static void find_limits(Draft *draft) {
  const Function *function = draft->function;
  const Machine *machine = draft->compile->request.machine;
  Liveness liveness = liveness_compute(draft->arena, function);
  draft->host_peak = liveness_peak(draft->arena, &liveness);
  uint32_t waves = draft->budget.waves;
  if (!waves)
    waves =
        MINIMUM(machine_occupancy(machine, draft->host_peak), phase_most_waves(machine, function));
  draft->spill_limit = pressure_minimum(function->allocatable, machine_register_limit(machine, 1));
  draft->occupancy_limit =
      pressure_minimum(draft->spill_limit, machine_register_limit(machine, waves));
  if (draft->budget.tight)
    draft->spill_limit = draft->occupancy_limit;
  draft->waves = waves;
  draft->launch = draft_launch(draft, waves);
}

static bool was_in(const uint32_t *former_ids, const Span *former, const Instruction *instruction) {
  uint32_t id = former_ids[instruction->id];
  return id >= former->first && id < former->end;
}

// The compiler may have sunk a cheap instruction into the region. It can stand at the top if it
// shares no register with the instructions above it, other than by reading.
static bool newcomers_can_lead(const Draft *draft, const uint32_t *former_ids, const Span *former,
                               const Instruction *now, uint32_t count) {
  Word *read = bitset_create(draft->arena, draft->function->cell_count);
  Word *written = bitset_create(draft->arena, draft->function->cell_count);
  bool clash = false;
  for (const Instruction *instruction = now; instruction < now + count; instruction++) {
    if (was_in(former_ids, former, instruction)) {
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
static const uint32_t *restore(Draft *draft, const uint32_t *former_ids, Span *span,
                               const Span *former) {
  Arena *arena = draft->arena;
  uint32_t count = span->end - span->first;
  const Instruction *now =
      COPY(arena, Instruction, draft->function->instructions.items + span->first, count);
  if (!newcomers_can_lead(draft, former_ids, former, now, count))
    return NULL;
  int32_t *rank = NEW(arena, int32_t, count);
  for (uint32_t i = 0; i < count; i++)
    rank[i] = was_in(former_ids, former, &now[i]) ? (int32_t)former_ids[now[i].id] : -1;
  Dag unrelated = dag_build(arena, count, (EdgeList){0});
  const uint32_t *order = dag_sort(arena, &unrelated, rank);
  span_reorder(draft->function, span, now, order);
  uint32_t above = 0;
  for (uint32_t i = 0; i < former->hints.count; i++) {
    Hint hint = former->hints.items[i];
    while (above < count && rank[order[above]] < (int32_t)hint.position)
      above++;
    hint.position = span->first + above;
    APPEND(arena, &span->hints, hint);
  }
  span->chosen = former->chosen;
  return (const uint32_t *)order_positions(arena, order, count);
}

// Makes work of the spans that have none, but need more registers than there are.
static void choose_crowded(Draft *draft, SpanList spans, const uint32_t **host_orders) {
  Liveness liveness = liveness_compute(draft->arena, draft->function);
  const Pressure *profile = liveness_profile(draft->arena, &liveness);
  Pressure limit = draft->budget.tight ? search_usable(draft->spill_limit) : draft->spill_limit;
  for (uint32_t s = 0; s < spans.count; s++) {
    Span *span = &spans.items[s];
    if (host_orders[s] || span_refusal(draft->arena, span))
      continue;
    for (uint32_t i = span->first; i < span->end; i++)
      span->chosen |= profile[i].in[POOL_VECTOR] > limit.in[POOL_VECTOR];
    if (span->chosen)
      host_orders[s] = order_identity(draft->arena, span->end - span->first);
  }
}

// Returns the compiler's order for each span that has work, and NULL for the others.
static const uint32_t **restore_all(Draft *draft, const uint32_t *former_ids, SpanList spans) {
  const SpanList *formers = &draft->compile->spans;
  const uint32_t **host_orders = NEW(draft->arena, const uint32_t *, spans.count);
  for (uint32_t i = 0; i < formers->count; i++) {
    if (!span_has_work(&formers->items[i]))
      continue;
    // A scheduler moves no boundary, so the spans correspond.
    if (spans.count == formers->count)
      host_orders[i] = restore(draft, former_ids, &spans.items[i], &formers->items[i]);
    if (spans.count != formers->count || !host_orders[i])
      APPEND(draft->arena, &draft->declined, formers->items[i]);
  }
  return host_orders;
}

// False where the span's hints will be dropped, so that it stays as LLVM would have it.
static bool will_be_ordered(const Span *span, Choice choice) {
  bool ordered = span->chosen && choice != CHOICE_NONE;
  for (uint32_t i = 0; i < span->hints.count; i++) {
    const Hint *hint = &span->hints.items[i];
    ordered |=
        hint->kind != HINT_STRATEGY || (choice == CHOICE_HINTS && strategy_by_number(hint->mask));
  }
  return ordered;
}

// The flags that start a value belong to the compiler's order, and the checker would rely on them.
static void forget_value_starts(Function *function, const Span *span) {
  for (uint32_t i = span->first; i < span->end; i++) {
    Instruction *instruction = &function->instructions.items[i];
    for (uint32_t k = 0; k < instruction->operand_count; k++)
      instruction->operands[k].flags &= (uint8_t)~OPERAND_STARTS_VALUE;
  }
}

static void join_chains(Draft *draft, SpanList spans) {
  bool ordered = false;
  for (const Span *span = spans.items; span < spans.items + spans.count; span++)
    ordered |= will_be_ordered(span, draft->compile->request.choice);
  if (!ordered)
    return;
  for (const Span *span = spans.items; span < spans.items + spans.count; span++)
    if (span_has_work(span))
      forget_value_starts(draft->function, span);
  RegisterEdits joins = accumulators_join(draft->arena, &draft->surroundings.liveness);
  Function *joined =
      phase_prove_edits(draft->arena, draft->function, &joins, &draft->proposal->diagnostics);
  if (!joined)
    return;
  draft->function = joined;
  draft->proposal->script.registers = joins;
  draft->surroundings = surroundings_find(draft->arena, joined, draft->surroundings.machine);
}

static Pressure with_margin(Pressure limit, int32_t margin) {
  limit.in[POOL_VECTOR] = MAXIMUM(1, limit.in[POOL_VECTOR] - margin);
  limit.in[POOL_VGPR] = MAXIMUM(1, limit.in[POOL_VGPR] - margin);
  return limit;
}

// Instruction selection may have put an inline assembly load above the last uses of the value that
// it replaces. Returns the compiler's order of the nodes as they then stand.
static const uint32_t *sink_asm_loads(Draft *draft, const Span *span, const uint32_t *host_order) {
  Arena *arena = draft->arena;
  Region *region = region_from_span(arena, &draft->surroundings, span);
  EdgeList edges = derive_copy_orders(arena, region);
  if (!edges.count)
    return host_order;
  phase_add_dependences(draft->compile, arena, region, (EdgeList){0});
  Dag both = dag_extend(arena, &region->dag, edges);
  const uint32_t *order = dag_sort(arena, &both, NEW(arena, int32_t, region->count));
  if (!order)
    return host_order;
  span_reorder(draft->function, span, region->instructions, order);
  const int32_t *positions = order_positions(arena, order, region->count);
  uint32_t *renumbered = NEW(arena, uint32_t, region->count);
  for (uint32_t i = 0; i < region->count; i++)
    renumbered[i] = (uint32_t)positions[host_order[i]];
  return renumbered;
}

static void add_task(Draft *draft, const Function *unjoined, const Span *span,
                     const uint32_t *host_order) {
  Region *region = region_from_span(draft->arena, &draft->surroundings, span);
  region->host_order = host_order;
  region->occupancy_limit = with_margin(draft->occupancy_limit, draft->budget.margin);
  region->spill_limit = with_margin(draft->spill_limit, draft->budget.margin);
  // The host's edges are for the registers as they are before the joins.
  EdgeList more = accumulators_keep_apart(
      draft->arena, unjoined, &draft->proposal->script.registers, span->first, span->end);
  EdgeList copies = derive_copy_orders(draft->arena, region);
  for (uint32_t i = 0; i < copies.count; i++)
    if (copies.items[i].from < copies.items[i].to)
      APPEND(draft->arena, &more, copies.items[i]);
  phase_add_dependences(draft->compile, draft->arena, region, more);
  APPEND(draft->arena, &draft->proposal->tasks,
         (Task){span,
                region,
                {.chosen = span->chosen, .rarity = span_rarity(&draft->surroundings, span)}});
}

void draft_use_order(const Draft *draft, uint32_t index, const uint32_t *order) {
  Task task = draft->proposal->tasks.items[index];
  span_reorder(draft->function, task.span, task.region->instructions, order);
  surroundings_reorder(&draft->surroundings, task.span, task.region->instructions, order);
}

Draft *draft_create(Compile *compile, Budget budget, const uint32_t *former_ids,
                    Proposal *proposal) {
  Arena *arena = proposal->arena;
  Draft *draft = NEW(arena, Draft, 1);
  *draft = (Draft){compile, arena, proposal, budget, .function = phase_snapshot(compile, arena)};
  phase_mark_conflicts(compile, arena, draft->function);
  find_limits(draft);
  SpanList spans = spans_cut(arena, draft->function, CHOICE_HINTS);
  const uint32_t **host_orders = restore_all(draft, former_ids, spans);
  if (compile->request.choice == CHOICE_AUTO)
    choose_crowded(draft, spans, host_orders);
  draft->surroundings = surroundings_find(arena, draft->function, compile->request.machine);
  for (uint32_t i = 0; draft->surroundings.asm_loaded && i < spans.count; i++)
    if (host_orders[i])
      host_orders[i] = sink_asm_loads(draft, &spans.items[i], host_orders[i]);
  const Function *unjoined = draft->function;
  if (budget.edits)
    join_chains(draft, spans);
  draft->surroundings.launch = draft->launch.launch;
  draft->has_agprs = budget.edits && compile->subject.kernel && draft->spill_limit.in[POOL_AGPR];
  if (draft->has_agprs)
    accumulators_release(arena, draft->function);
  for (uint32_t i = 0; i < spans.count; i++)
    if (host_orders[i])
      add_task(draft, unjoined, &spans.items[i], host_orders[i]);
  for (const Task *task = proposal->tasks.items;
       task < proposal->tasks.items + proposal->tasks.count; task++)
    surroundings_reorder(&draft->surroundings, task->span, task->region->instructions,
                         task->region->host_order);
  return draft;
}
