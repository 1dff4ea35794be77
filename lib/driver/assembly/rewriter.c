#include "driver/assembly/rewriter.h"

#include "analysis/bound.h"
#include "analysis/path.h"
#include "analysis/trip.h"
#include "driver/assembly/fit.h"
#include "driver/assembly/orders.h"
#include "machine/timing/timeline.h"

// Where a span's end now stands. Only the spans above it in its block can have changed.
static uint32_t current_end(const Rewriter *rewriter, const Span *span) {
  return rewriter->current.blocks.items[span->block].end -
         (rewriter->input.blocks.items[span->block].end - span->end);
}

static uint8_t size_of(const Rewriter *rewriter, const Instruction *instruction) {
  return instruction->id == NONE ? PADDING_BYTES : rewriter->sizes[instruction->id];
}

static void place_block(Rewriter *rewriter, uint32_t b, uint8_t offset) {
  const Block *block = &rewriter->current.blocks.items[b];
  for (uint32_t i = block->first; i < block->end; i++) {
    Instruction *instruction = &rewriter->current.instructions.items[i];
    instruction->size = size_of(rewriter, instruction);
    instruction->offset = offset;
    offset += instruction->size;
  }
}

// Fetching has a cost, so the blocks up to `last` get the addresses that they will be assembled at.
static void place_blocks(Rewriter *rewriter, uint32_t last) {
  const Instruction *code = rewriter->current.instructions.items;
  uint8_t offset = 0;
  for (uint32_t b = 0; b <= last; b++) {
    const Block *block = &rewriter->current.blocks.items[b];
    if (rewriter->anchors[b].is_fixed)
      offset = rewriter->anchors[b].offset;
    if (block->first == block->end)
      continue;
    if (code[block->first].offset != offset)
      place_block(rewriter, b, offset);
    offset = code[block->end - 1].offset + code[block->end - 1].size;
  }
}

Anchor *rewriter_find_anchors(Arena *arena, const Function *placed) {
  const Instruction *code = placed->instructions.items;
  Anchor *anchors = NEW(arena, Anchor, placed->blocks.count);
  uint8_t end = 0;
  for (uint32_t b = 0; b < placed->blocks.count; b++)
    for (uint32_t i = placed->blocks.items[b].first, seen = 0; i < placed->blocks.items[b].end;
         i++) {
      if (!code[i].size)
        continue;
      if (!seen++)
        anchors[b] = (Anchor){code[i].offset != end, code[i].offset};
      end = code[i].offset + code[i].size;
    }
  return anchors;
}

// Gives the block new instructions in place of those from `first` to `end` - 1, and returns where
// the new ones end.
static uint32_t replace(Rewriter *rewriter, uint32_t b, uint32_t first, uint32_t end,
                        InstructionList code) {
  Function *function = &rewriter->current;
  Block *block = &function->blocks.items[b];
  const Instruction *old = function->instructions.items;
  uint32_t start = function->instructions.count;
  for (uint32_t i = block->first; i < first; i++)
    APPEND(rewriter->scratch, &function->instructions, old[i]);
  for (uint32_t i = 0; i < code.count; i++)
    APPEND(rewriter->scratch, &function->instructions, code.items[i]);
  uint32_t code_end = function->instructions.count;
  for (uint32_t i = end; i < block->end; i++)
    APPEND(rewriter->scratch, &function->instructions, old[i]);
  block->first = start;
  block->end = function->instructions.count;
  place_block(rewriter, b, 0);
  return code_end;
}

// The usual trip of the block's loop. Of a block that is in none, or that the trip skips, the
// block.
static Path find_path(Arena *arena, const Function *function, uint32_t b, bool in_loop) {
  const Block *block = &function->blocks.items[b];
  if (in_loop) {
    UsualTrip trip = path_usual(arena, function, &function->loops.items[block->loop]);
    for (uint32_t k = 0; k < trip.blocks.count; k++)
      if (trip.blocks.items[k] == b)
        return trip.path;
  }
  InstructionSequence code = {0};
  for (uint32_t i = block->first; i < block->end; i++)
    APPEND(arena, &code, &function->instructions.items[i]);
  return (Path){code.items, NEW(arena, bool, code.count), code.count, false, false};
}

int32_t rewriter_measure_on_cu(Rewriter *rewriter, const Function *function, uint32_t block,
                               bool in_loop) {
  uint32_t last = block;
  const Loop *loop = in_loop ? &function->loops.items[function->blocks.items[block].loop] : NULL;
  for (uint32_t i = 0; loop && i < loop->blocks.count; i++)
    last = MAXIMUM(last, loop->blocks.items[i]);
  place_blocks(rewriter, last);
  Arena *scratch = arena_scratch(rewriter->scratch);
  Path path = find_path(scratch, function, block, in_loop);
  int32_t clocks = cu_run(scratch, rewriter->request->machine, function->opcodes,
                          function->cell_count, MODEL_LITERAL, &path, rewriter->surroundings.launch)
                       .clocks;
  arena_destroy(scratch);
  return clocks;
}

int32_t rewriter_measure(Rewriter *rewriter, const Span *span, const Region *region) {
  if (trip_runs_on_cu(rewriter->request->machine, region))
    return rewriter_measure_on_cu(rewriter, &rewriter->current, span->block, region->in_loop);
  Arena *scratch = arena_scratch(rewriter->scratch);
  Path path = find_path(scratch, &rewriter->current, span->block, region->in_loop);
  int32_t clocks =
      timeline_run(scratch, rewriter->estimate, path.instructions, path.count, path.loop).clocks;
  arena_destroy(scratch);
  return clocks;
}

const Bound *rewriter_bound(Rewriter *rewriter, uint32_t b, bool in_loop) {
  const Function *input = &rewriter->input;
  Arena *scratch = arena_scratch(rewriter->scratch);
  Path path = find_path(scratch, input, b, in_loop);
  const Bound **known =
      &rewriter->bounds[path.loop ? input->blocks.count + input->blocks.items[b].loop : b];
  if (!*known) {
    Launch launch = rewriter->surroundings.launch;
    Bound bound = bound_of_final_code(scratch, rewriter->request->machine, rewriter->at_best,
                                      rewriter->fence, &path, launch);
    *known = COPY(rewriter->arena, Bound, &bound, 1);
  }
  arena_destroy(scratch);
  return *known;
}

// Brings the flow to the span's start, and returns where that now stands.
static uint32_t seek(Rewriter *rewriter, const Span *span) {
  Flow *flow = &rewriter->flow;
  const Function *function = &rewriter->current;
  uint32_t first = current_end(rewriter, span) - (span->end - span->first);
  flow_restore(flow, flow->entries[span->block]);
  for (uint32_t i = function->blocks.items[span->block].first; i < first; i++)
    flow_observe(flow, &function->instructions.items[i], (Needs){0});
  return first;
}

Stripped rewriter_region(Rewriter *rewriter, const Span *span) {
  Arena *arena = rewriter->arena;
  Region *region = region_from_span(arena, &rewriter->surroundings, span);
  Outstanding *outstanding = &rewriter->outstanding[span->block];
  rewriter->visited = MAXIMUM(rewriter->visited, rewriter->input.blocks.items[span->block].first);
  while (rewriter->visited < span->first)
    outstanding_step(rewriter->request->machine, outstanding,
                     &rewriter->input.instructions.items[rewriter->visited++]);
  seek(rewriter, span);
  Stripped stripped =
      waits_strip(rewriter->padder, &rewriter->flow, outstanding, rewriter->has_flat, region);
  // Code that the file does not show may read any register. Only SCC is trusted to be dead, and
  // only where all paths are known.
  Word *live = COPY(arena, Word, region->live_out, bitset_words(region->cell_count));
  for (uint32_t cell = 0; cell < region->cell_count; cell++)
    if (cell != CELL_SCC || rewriter->gates.any)
      bitset_add(live, cell);
  region->live_out = live;
  region->dag = orders_derive(arena, &stripped, rewriter->untranslated);
  return stripped;
}

// NULL if the code now has the span's size; else the reason.
static const char *fit(Rewriter *rewriter, const Span *span, FlowPoint start,
                       InstructionList *code) {
  uint32_t room = 0;
  for (uint32_t i = span->first; i < span->end; i++)
    room += size_of(rewriter, &rewriter->input.instructions.items[i]);
  for (uint32_t i = 0; i < code->count; i++)
    code->items[i].size = size_of(rewriter, &code->items[i]);
  uint32_t excess = fit_to_room(rewriter->padder, &rewriter->flow, start, room, code);
  return excess ? arena_format(rewriter->arena, "its new order needs %u bytes more than it has",
                               excess)
                : NULL;
}

const char *rewriter_install(Rewriter *rewriter, const Span *span, const Stripped *stripped,
                             const uint32_t *order, InstructionList *code) {
  static const char unsafe[] = "no padding makes its new order safe";
  Flow *flow = &rewriter->flow;
  const Function *function = &rewriter->current;
  uint32_t first = seek(rewriter, span), end = current_end(rewriter, span);
  FlowPoint start = flow_save(rewriter->scratch, flow);
  if (!waits_restore(rewriter->padder, flow, stripped, order, code))
    return unsafe;
  end = replace(rewriter, span->block, first, end, *code);
  first = end - code->count;
  uint32_t shortfall = flow_shortfall(flow, function, span->block, end);
  if (shortfall == NONE)
    return unsafe;
  if (shortfall)
    waits_append(rewriter->padder, hazard_cure(flow->hazards, (Hazard){.required = shortfall}),
                 code);
  bool in_place = !rewriter->assembly->text;
  const char *misfit = in_place ? fit(rewriter, span, start, code) : NULL;
  if (!misfit && (shortfall || in_place))
    end = replace(rewriter, span->block, first, end, *code);
  // A wait that has gone was a wait state too.
  return !misfit && in_place && flow_shortfall(flow, function, span->block, end) ? unsafe : misfit;
}

// Rule R4 guards the SGPRs that a VALU instruction has ever read, and unseen code may have read
// any.
static void watch_scalars(Rewriter *rewriter, uint32_t b) {
  enum { PAIRS = (CELL_TTMP - CELL_SGPR) / 2 };
  Operand *pairs = NEW(rewriter->scratch, Operand, PAIRS);
  for (uint32_t i = 0; i < PAIRS; i++)
    pairs[i] = (Operand){0, CELL_SGPR + 2 * i, 2, FILE_SGPR, OPERAND_READ};
  Instruction *reader = NEW(rewriter->scratch, Instruction, 1);
  *reader = (Instruction){rewriter->padder->vector_nop, pairs, PAIRS, .id = NONE};
  Flow *flow = &rewriter->flow;
  flow_restore(flow, flow->entries[b]);
  flow_observe(flow, reader, (Needs){0});
  flow->entries[b] = flow_save(rewriter->scratch, flow);
  flow_update(flow, &rewriter->input, b);
}

void rewriter_survey(Rewriter *rewriter, Launch launch) {
  Arena *scratch = rewriter->scratch;
  const Machine *machine = rewriter->request->machine;
  const Function *input = &rewriter->input;
  rewriter->sizes = NEW(scratch, uint8_t, input->instructions.count);
  for (uint32_t i = 0; i < input->instructions.count; i++) {
    Instruction *instruction = &input->instructions.items[i];
    rewriter->has_flat |= opcode_is_flat(instruction->opcode);
    // The regions are made from these, and in another order their addresses would mislead.
    rewriter->sizes[i] = instruction->size;
    instruction->size = instruction->offset = 0;
  }
  rewriter->untranslated = orders_find_untranslated(scratch, machine, input);
  rewriter->surroundings = surroundings_find(rewriter->arena, input, machine);
  rewriter->surroundings.launch = launch;
  rewriter->outstanding = outstanding_solve(scratch, machine, input, &rewriter->gates);
  rewriter->visited = 0;
  rewriter->flow = flow_solve(scratch, machine, input, MEND_NONE);
  for (uint32_t b = 0; b < input->blocks.count; b++)
    if (machine->architecture == ARCHITECTURE_GFX120 && rewriter->gates.entered[b])
      watch_scalars(rewriter, b);
  rewriter->bounds = NEW(scratch, const Bound *, input->blocks.count + input->loops.count);
  rewriter->current = *input;
  rewriter->current.blocks.items = COPY(scratch, Block, input->blocks.items, input->blocks.count);
  rewriter->current.instructions.capacity = input->instructions.count;
  rewriter->current.instructions.items =
      COPY(scratch, Instruction, input->instructions.items, input->instructions.count);
  for (uint32_t b = 0; b < input->blocks.count; b++)
    place_block(rewriter, b, 0);
}
