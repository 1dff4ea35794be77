#include "driver/compiler/draft/agprs.h"

#include "registers/accumulators.h"
#include "registers/allocation.h"
#include "schedule/search.h"

typedef struct Relief {
  Compile *compile;
  Arena *arena;
  Pressure spill_limit;
  Function *function;
  Surroundings surroundings;
} Relief;

// The flags that start a value belong to one order, so the function is read afresh after any move.
static void read_function(Relief *relief) {
  relief->function = phase_snapshot(relief->compile, relief->arena);
  relief->surroundings =
      surroundings_find(relief->arena, relief->function, relief->compile->request.machine);
}

static void relieve_span(Relief *relief, const Span *span) {
  Compile *compile = relief->compile;
  Region *region = region_from_span(relief->arena, &relief->surroundings, span);
  region->occupancy_limit = region->spill_limit = relief->spill_limit;
  phase_add_dependences(compile, relief->arena, region, (EdgeList){0});
  Request brief = compile->request;
  brief.choice = CHOICE_HINTS;
  const uint32_t *order = region_refine(relief->arena, region, &brief, 0, &compile->diagnostics);
  Replacement replacement = replacement_in_order(relief->arena, span, region, order);
  compile->calls->apply(compile->host, &(EditScript){.replacements = {&replacement, 1, 1}});
}

// LLVM scheduled the other regions with the accumulators in VGPRs, where a result could take its
// source's place. Returns whether any had to be reordered.
static bool relieve_other_regions(Relief *relief) {
  const Pressure *profile = liveness_profile(relief->arena, &relief->surroundings.liveness);
  int32_t usable = search_usable(relief->spill_limit).in[POOL_VGPR];
  SpanList spans = spans_cut(relief->arena, relief->function, CHOICE_HINTS);
  bool any = false;
  for (const Span *span = spans.items; span < spans.items + spans.count; span++) {
    bool crowded = false;
    for (uint32_t i = span->first; i < span->end; i++)
      crowded |= profile[i].in[POOL_VGPR] > usable;
    if (crowded && !span->hints.count && !span_refusal(relief->arena, span)) {
      relieve_span(relief, span);
      any = true;
    }
  }
  return any;
}

static void move_to_agprs(Relief *relief) {
  Compile *compile = relief->compile;
  WebList webs = accumulators_release(relief->arena, relief->function);
  if (webs.count && relieve_other_regions(relief)) {
    read_function(relief);
    webs = accumulators_release(relief->arena, relief->function);
  }
  RegisterEdits edits = accumulators_move(relief->arena, &relief->surroundings.liveness, webs,
                                          search_usable(relief->spill_limit));
  if (!phase_prove_edits(relief->arena, relief->function, &edits, &compile->diagnostics))
    return;
  compile->calls->apply(compile->host, &(EditScript){.registers = edits});
  phase_note(compile,
             "%u values that crowded the VGPRs live in AGPRs; keep-accumulators "
             "turns this off",
             edits.to_agprs.count);
}

// Where even the AGPRs are nearly full, the allocator has no room left for its gaps.
static void suggest_places(Relief *relief) {
  read_function(relief);
  const uint32_t *places = allocation_find(relief->arena, &relief->surroundings.liveness,
                                           (uint32_t)relief->spill_limit.in[POOL_VGPR], 2);
  if (places)
    relief->compile->calls->suggest_vgprs(relief->compile->host, places);
}

static bool crowds_vgprs(const Draft *draft, Pressure peak) {
  // With one wave a SIMD the AGPRs are free, so the VGPRs are not even filled to the brim.
  bool alone = draft->occupancy_limit.in[POOL_VECTOR] > draft->spill_limit.in[POOL_VGPR];
  Pressure room = alone ? search_usable(draft->spill_limit) : draft->spill_limit;
  return peak.in[POOL_VECTOR] - peak.in[POOL_AGPR] > room.in[POOL_VGPR];
}

void agprs_relieve(const Draft *draft) {
  if (!draft->has_agprs)
    return;
  Pressure peak = liveness_peak(draft->arena, &draft->surroundings.liveness);
  if (!crowds_vgprs(draft, peak))
    return;
  Relief relief = {draft->compile, arena_scratch(draft->arena), draft->spill_limit, NULL, {0}};
  read_function(&relief);
  move_to_agprs(&relief);
  if (100 * peak.in[POOL_VECTOR] > heuristics.full_percent * draft->spill_limit.in[POOL_VECTOR])
    suggest_places(&relief);
  arena_destroy(relief.arena);
}
