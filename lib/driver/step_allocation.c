// What is done for the register allocator, once the orders are fixed.
#include "driver/step.h"

#include "schedule/accumulators.h"
#include "schedule/search.h"

typedef struct Step {
  Compile *compile;
  Arena *arena;
  Pressure occupancy_limit, spill_limit;
  Function *function;
  Surroundings surroundings;
} Step;

// The flags that start a value belong to one order, so the function is read afresh after any move.
static void read_function(Step *step) {
  step->function = step_snapshot(step->compile, step->arena);
  step->surroundings =
      surroundings_find(step->arena, step->function, step->compile->request.machine);
}

// The allocator knows nothing of occupancy: it takes one more register rather than pack tighter.
// Where the function's values fit with room to spare, it is held to the limit.
static void protect_occupancy(const Step *step, Pressure peak) {
  const Compile *compile = step->compile;
  Pressure usable = search_usable(step->occupancy_limit);
  usable.in[POOL_SGPR] = peak.in[POOL_SGPR];
  bool unified = compile->request.machine->registers.unified;
  if (step->occupancy_limit.in[POOL_VECTOR] == step->spill_limit.in[POOL_VECTOR] ||
      (unified && peak.in[POOL_AGPR]) || pressure_excess(peak, usable))
    return;
  // With a unified store, LLVM doubles the number.
  uint32_t vgprs = (uint32_t)step->occupancy_limit.in[POOL_VGPR];
  compile->calls->cap_registers(compile->host, unified ? vgprs / 2 : vgprs, unified);
}

static void relieve_span(Step *step, const Span *span) {
  Compile *compile = step->compile;
  Region *region = region_from_span(step->arena, &step->surroundings, span);
  region->occupancy_limit = region->spill_limit = step->spill_limit;
  step_add_dependences(compile, step->arena, region, (EdgeList){0});
  Request brief = compile->request;
  brief.choice = CHOICE_HINTS;
  const uint32_t *order = driver_refine_region(step->arena, region, &brief, &compile->diagnostics);
  compile->calls->reorder(compile->host, step_ids(step->arena, region, order), region->count);
}

// LLVM scheduled the other regions with the accumulators in VGPRs, where a result could take its
// source's place. Returns whether any had to be reordered.
static bool relieve_other_regions(Step *step) {
  const Pressure *profile = liveness_profile(step->arena, &step->surroundings.liveness);
  int32_t usable = search_usable(step->spill_limit).in[POOL_VGPR];
  SpanList spans = spans_cut(step->arena, step->function, CHOICE_HINTS);
  bool any = false;
  for (const Span *span = spans.items; span < spans.items + spans.count; span++) {
    bool crowded = false;
    for (uint32_t i = span->first; i < span->end; i++)
      crowded |= profile[i].in[POOL_VGPR] > usable;
    if (crowded && !span->hints.count && !span_refusal(step->arena, span)) {
      relieve_span(step, span);
      any = true;
    }
  }
  return any;
}

static void move_to_agprs(Step *step) {
  Compile *compile = step->compile;
  WebList webs = accumulators_release(step->arena, step->function);
  if (webs.count && relieve_other_regions(step)) {
    read_function(step);
    webs = accumulators_release(step->arena, step->function);
  }
  Edits edits = accumulators_move(step->arena, &step->surroundings.liveness, webs,
                                  search_usable(step->spill_limit));
  if (step_edit(compile, step->arena, step->function, &edits))
    APPEND(compile->arena, &compile->result.notes,
           arena_format(compile->arena,
                        "%u values that crowded the VGPRs live in AGPRs; keep-accumulators "
                        "turns this off",
                        edits.to_agprs.count));
}

void step_prepare_allocation(Compile *compile, Pressure occupancy_limit, Pressure spill_limit) {
  Step step = {.compile = compile,
               .arena = arena_scratch(compile->arena),
               .occupancy_limit = occupancy_limit,
               .spill_limit = spill_limit};
  read_function(&step);
  Pressure peak = liveness_peak(step.arena, &step.surroundings.liveness);
  protect_occupancy(&step, peak);
  if (step_may_edit(compile) && spill_limit.in[POOL_AGPR] &&
      peak.in[POOL_VECTOR] - peak.in[POOL_AGPR] > spill_limit.in[POOL_VGPR])
    move_to_agprs(&step);
  arena_destroy(step.arena);
}
