// The phase after register allocation.
#include "driver/compiler/allocated.h"
#include "driver/compiler/markers.h"

// The classes whose order the region's hints speak of.
static uint32_t held_classes(const RegionResult *result) {
  uint32_t classes = 0;
  for (uint32_t i = 0; i < result->plan->groups.count; i++)
    classes |= result->plan->groups.items[i].mask;
  for (uint32_t i = 0; i < result->region->hints.count; i++) {
    const Hint *hint = &result->region->hints.items[i];
    if (hint->kind == HINT_BARRIER)
      classes |= CLASS_VMEM | CLASS_DS |
                 (hint->mask & CLASS_ALU
                      ? 0
                      : ~hint->mask & (CLASS_VALU | CLASS_SALU | CLASS_MFMA | CLASS_TRANS));
  }
  return classes;
}

// The instructions between a region's two markers, as a span. Later passes may have put boundaries
// in it.
static Span find_marked(const Function *function, uint32_t index) {
  const Hint *opening = &function->hints.items[index], *next = opening + 1;
  bool closed = index + 1 < function->hints.count && next->block == opening->block;
  return (Span){.block = opening->block,
                .first = opening->position,
                .end = closed ? next->position : function->blocks.items[opening->block].end};
}

static void add_marked(Allocated *allocated, Span marked, RegionResult *result) {
  const Instruction *all = allocated->function->instructions.items;
  for (uint32_t first = marked.first; first < marked.end; first++) {
    Span span = {.block = marked.block, .first = first, .end = first};
    while (span.end < marked.end && !(all[span.end].flags & INSTRUCTION_BOUNDARY))
      span.end++;
    if (span.end > first)
      allocated_add(allocated, &span, held_classes(result));
    first = span.end;
  }
}

static void confirm_marked(Allocated *allocated, Span marked, RegionResult *result) {
  Compile *compile = allocated->compile;
  const Instruction *all = allocated->function->instructions.items;
  LIST(const Instruction *) final = {0};
  uint32_t spills = 0;
  for (uint32_t i = marked.first; i < marked.end; i++) {
    APPEND(allocated->scratch, &final, &all[i]);
    spills += (all[i].flags & INSTRUCTION_SPILL) != 0;
  }
  verdicts_confirm(compile->arena, &result->verdicts, result->plan, &result->solution,
                   result->order, final.items, final.count);
  if (spills)
    APPEND(compile->arena, &result->notes,
           arena_format(compile->arena, "register allocation put %u spills and reloads in %s",
                        spills, result->region->block));
}

static void for_each_marked(Allocated *allocated,
                            void (*work)(Allocated *allocated, Span marked, RegionResult *result)) {
  const RegionResultList *results = &allocated->compile->result.regions;
  for (uint32_t i = 0; i < allocated->function->hints.count; i++) {
    uint32_t number = marker_opens(&allocated->function->hints.items[i]);
    if (number < results->count)
      work(allocated, find_marked(allocated->function, i), &results->items[number]);
  }
}

static void refine_and_pin(Compile *compile) {
  Allocated allocated = allocated_read(compile);
  compile->calls->erase_hints(compile->host);
  compile->calls->restore_attributes(compile->host);
  for_each_marked(&allocated, add_marked);
  // Markers would have changed the allocation, so these regions are found afresh.
  if (compile->refines)
    allocated_add_chosen(&allocated, 1);
  allocated_refine(&allocated);
  for_each_marked(&allocated, confirm_marked);
  allocated_apply(&allocated, true);
}

static void settle(void *context) {
  Compile *compile = context;
  if (compile->settles)
    refine_and_pin(compile);
  if (!allocated_has_work_left(compile))
    return;
  // The compiler's last scheduler may as well spoil an order as improve it.
  Arena *scratch = arena_scratch(compile->arena);
  phase_snapshot(compile, scratch);
  compile->calls->remember_ids(compile->host);
  arena_destroy(scratch);
}

void compile_settle(Compile *compile, Host *host) { phase_run(compile, host, settle); }
