// Regions are rewritten one at a time, each against the code as it then stands, so that the
// function is correct after every step.
#include "driver/assembly/rewrite.h"

#include "analysis/bound.h"
#include "analysis/check.h"
#include "analysis/path.h"
#include "analysis/trip.h"
#include "driver/assembly/fit.h"
#include "driver/assembly/orders.h"
#include "driver/assembly/pins.h"
#include "driver/notes.h"
#include "machine/cu/bound.h"
#include "machine/timing/timeline.h"
#include "registers/usage.h"

// Each region's block is copied and modelled whole. Past this many copied instructions, the other
// regions of a function keep their text.
enum { COPY_BUDGET = 1 << 21 };

typedef struct Rewriter {
  Arena *arena, *scratch;
  const Request *request;
  Diagnostics *diagnostics;
  const Assembly *assembly;
  const uint32_t *serials;
  Function input;   // with its pins
  Function current; // a rewritten block is appended to its instructions
  Surroundings surroundings;
  const Padder *padder;
  Gates gates;
  bool has_flat;
  const Word *untranslated;
  Flow flow;
  Model *estimate, *at_best;
  const Opcode *fence;
  const Bound **bounds;     // of each block, then of each loop; NULL until needed
  Outstanding *outstanding; // of each block, and within one, as far as it has been visited
  uint32_t visited;
  // At each instruction: how many errors `check` finds, and how many breaches of any rule that the
  // writer keeps. Only the former call for new code.
  uint8_t *faults, *breaches;
  Rewrite rewrite;
} Rewriter;

// Where a span's end now stands. Only the spans above it in its block can have changed.
static uint32_t current_end(const Rewriter *rewriter, const Span *span) {
  return rewriter->current.blocks.items[span->block].end -
         (rewriter->input.blocks.items[span->block].end - span->end);
}

static uint32_t size_of(const Rewriter *rewriter, const Instruction *instruction) {
  return instruction->id == NONE
             ? PADDING_BYTES
             : rewriter->assembly->extents.items[rewriter->serials[instruction->id]].size;
}

// In an object each block keeps its address, so the model can count the cost of fetching it.
static void place_block(Rewriter *rewriter, uint32_t b) {
  if (rewriter->assembly->text)
    return;
  const Extent *extents = rewriter->assembly->extents.items;
  const Block *block = &rewriter->current.blocks.items[b];
  uint64_t offset = extents[rewriter->serials[rewriter->input.blocks.items[b].first]].offset;
  for (uint32_t i = block->first; i < block->end; i++) {
    Instruction *instruction = &rewriter->current.instructions.items[i];
    instruction->size = (uint8_t)size_of(rewriter, instruction);
    instruction->offset = (uint8_t)offset;
    offset += instruction->size;
  }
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
  place_block(rewriter, b);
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

static int32_t measure_on_cu(const Rewriter *rewriter, const Function *function, uint32_t block,
                             bool in_loop) {
  Arena *scratch = arena_scratch(rewriter->scratch);
  Path path = find_path(scratch, function, block, in_loop);
  int32_t clocks = cu_run(scratch, rewriter->request->machine, function->opcodes,
                          function->cell_count, MODEL_LITERAL, &path, rewriter->surroundings.launch)
                       .clocks;
  arena_destroy(scratch);
  return clocks;
}

// The clocks of the code as it is written.
static int32_t measure(Rewriter *rewriter, const Span *span, const Region *region) {
  if (trip_runs_on_cu(rewriter->request->machine, region))
    return measure_on_cu(rewriter, &rewriter->current, span->block, region->in_loop);
  Arena *scratch = arena_scratch(rewriter->scratch);
  Path path = find_path(scratch, &rewriter->current, span->block, region->in_loop);
  int32_t clocks =
      timeline_run(scratch, rewriter->estimate, path.instructions, path.count, path.loop).clocks;
  arena_destroy(scratch);
  return clocks;
}

// The bound that `analyze` gives the input. All regions of a loop, or of another block, share it.
static const Bound *find_bound(Rewriter *rewriter, uint32_t b, bool in_loop) {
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

static Stripped make_region(Rewriter *rewriter, const Span *span) {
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
    code->items[i].size = (uint8_t)size_of(rewriter, &code->items[i]);
  uint32_t excess = fit_to_room(rewriter->padder, &rewriter->flow, start, room, code);
  return excess ? arena_format(rewriter->arena, "its new order needs %u bytes more than it has",
                               excess)
                : NULL;
}

// Puts the region into the current code in its new order, with the padding that it and the code
// below it need. Returns NULL, or why that cannot be done.
static const char *install(Rewriter *rewriter, const Span *span, const Stripped *stripped,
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

void rewrite_explain_roll_back(Arena *arena, RegionResult *result, const char *reason) {
  APPEND(arena, &result->notes,
         arena_format(arena, "%s keeps its text: %s", result->region->block, reason));
}

static bool keeps_order(const RegionResult *result) {
  uint32_t last = 0;
  for (uint32_t i = 0; i < result->region->count; i++) {
    uint32_t id = result->region->instructions[result->order[i]].id;
    if (id < last)
      return false;
    last = id == NONE ? last : id;
  }
  return true;
}

static uint32_t count_in(const uint8_t *counts, const Span *span) {
  uint32_t count = 0;
  for (uint32_t i = span->first; i < span->end; i++)
    count += counts[i];
  return count;
}

// One region on its way through the driver.
typedef struct Attempt {
  Rewriter *rewriter;
  const Span *span;
  uint32_t faults;
  Stripped stripped;
  Block old_block;
  const char *obstacle; // why its new order cannot be made into code, or NULL
} Attempt;

static void gather(void *self, Proposal *proposal) {
  Attempt *attempt = self;
  attempt->stripped = make_region(attempt->rewriter, attempt->span);
  attempt->old_block = attempt->rewriter->current.blocks.items[attempt->span->block];
  APPEND(proposal->arena, &proposal->tasks,
         (Task){attempt->span, attempt->stripped.region, {.chosen = attempt->span->chosen}});
}

// The clocks that count are those of the text, with its waits and nops, and not the scheduler's.
static void write_script(void *self, Proposal *proposal) {
  Attempt *attempt = self;
  Rewriter *rewriter = attempt->rewriter;
  const Span *span = attempt->span;
  RegionResult *result = &proposal->results.items[0];
  bool automatic = proposal->request->choice == CHOICE_AUTO, in_loop = result->region->in_loop;
  result->before.clocks = result->after.clocks = measure(rewriter, span, result->region);
  result->final_bound = find_bound(rewriter, span->block, in_loop);
  if (span->first == span->end || (!automatic && !attempt->faults && keeps_order(result)))
    return;
  if (automatic)
    result->notes.count = 0;
  Replacement replacement = {span->first, span->end, {0}};
  attempt->obstacle = install(rewriter, span, &attempt->stripped, result->order, &replacement.code);
  if (attempt->obstacle)
    return;
  result->after.clocks = measure(rewriter, span, result->region);
  APPEND(proposal->arena, &proposal->script.replacements, replacement);
}

static Ruling verify(void *self, const Proposal *proposal) {
  const Attempt *attempt = self;
  const RegionResult *result = &proposal->results.items[0];
  if (attempt->obstacle)
    return (Ruling){DECISION_ROLL_BACK, REGION_WITHDRAWN, attempt->obstacle};
  // A tie goes to an order that the search found better.
  bool gains = result->after.clocks < result->before.clocks ||
               (result->after.clocks == result->before.clocks && !keeps_order(result));
  if (!proposal->script.replacements.count || proposal->request->choice != CHOICE_AUTO ||
      attempt->faults || gains)
    return (Ruling){.decision = DECISION_COMMIT};
  // A loop has one note for all its regions.
  return (Ruling){DECISION_ROLL_BACK, REGION_WITHDRAWN,
                  result->region->in_loop
                      ? NULL
                      : arena_format(proposal->arena,
                                     "at %d modelled clocks, auto found none better",
                                     result->before.clocks)};
}

static void commit(void *self, Proposal *proposal) {
  const Attempt *attempt = self;
  Rewriter *rewriter = attempt->rewriter;
  Arena *arena = proposal->arena;
  RegionResult *result = &proposal->results.items[0];
  if (!proposal->script.replacements.count)
    return;
  flow_update(&rewriter->flow, &rewriter->current, attempt->span->block);
  APPEND(arena, &rewriter->rewrite.script.replacements, proposal->script.replacements.items[0]);
  rewriter->rewrite.faults_left -= attempt->faults;
  rewriter->rewrite.breaches_left -= count_in(rewriter->breaches, attempt->span);
  if (attempt->faults)
    diagnose(rewriter->diagnostics, SEVERITY_WARNING,
             rewriter->input.instructions.items[attempt->span->first].location,
             "%s lacked a wait or a nop, which its new text has", result->region->block);
  APPEND(arena, &result->notes,
         arena_format(arena, "with its new waits and nops, %s goes from %d to %d modelled clocks",
                      result->region->block, result->before.clocks, result->after.clocks));
}

static void roll_back(void *self, Proposal *proposal, const char *reason) {
  const Attempt *attempt = self;
  attempt->rewriter->current.blocks.items[attempt->span->block] = attempt->old_block;
  if (reason)
    rewrite_explain_roll_back(proposal->arena, &proposal->results.items[0], reason);
}

static RegionResult rewrite_span(Rewriter *rewriter, const Span *span) {
  static const Backend backend = {gather, NULL, write_script, verify, commit, roll_back};
  Attempt attempt = {rewriter, span, .faults = count_in(rewriter->faults, span)};
  Request request = *rewriter->request;
  request.estimates = true; // the text is what is measured
  return driver_run(rewriter->arena, &request, &backend, &attempt, rewriter->diagnostics).items[0];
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

// By instruction.
static uint8_t *count_errors(Rewriter *rewriter, uint32_t options, uint32_t *total) {
  const Function *input = &rewriter->input;
  uint8_t *counts = NEW(rewriter->scratch, uint8_t, input->instructions.count);
  FindingList findings =
      check_function(rewriter->scratch, rewriter->request->machine, input, options);
  for (uint32_t i = 0; i < findings.count; i++)
    if (findings.items[i].instruction && findings.items[i].severity == SEVERITY_ERROR) {
      counts[findings.items[i].instruction->id]++;
      ++*total;
    }
  return counts;
}

static void prepare(Rewriter *rewriter) {
  Arena *scratch = rewriter->scratch;
  const Machine *machine = rewriter->request->machine;
  const Function *input = &rewriter->input;
  for (uint32_t i = 0; i < input->instructions.count; i++) {
    rewriter->has_flat |= opcode_is_flat(input->instructions.items[i].opcode);
  }
  rewriter->untranslated = orders_find_untranslated(scratch, machine, input);
  rewriter->surroundings = surroundings_find(rewriter->arena, input, machine);
  rewriter->outstanding = outstanding_solve(scratch, machine, input, &rewriter->gates);
  rewriter->flow = flow_solve(scratch, machine, input, MEND_NONE);
  for (uint32_t b = 0; b < input->blocks.count; b++)
    if (machine->architecture == ARCHITECTURE_GFX120 && rewriter->gates.entered[b])
      watch_scalars(rewriter, b);
  rewriter->fence = bound_fence(input->opcodes);
  rewriter->bounds = NEW(scratch, const Bound *, input->blocks.count + input->loops.count);
  rewriter->estimate =
      model_create(scratch, machine, input->opcodes, input->cell_count, MODEL_LITERAL);
  rewriter->at_best = model_create(scratch, cu_at_best(scratch, machine), input->opcodes,
                                   input->cell_count, MODEL_LITERAL);
  Occupancy launch = launch_find(machine, input, usage_allocated(input));
  rewriter->surroundings.launch = launch.launch;
  APPEND(
      rewriter->arena, &rewriter->rewrite.result.notes,
      arena_format(rewriter->arena, "modelled with %s", launch_describe(rewriter->arena, &launch)));
  rewriter->current = *input;
  rewriter->current.blocks.items = COPY(scratch, Block, input->blocks.items, input->blocks.count);
  rewriter->current.instructions.items =
      COPY(scratch, Instruction, input->instructions.items, input->instructions.count);
  for (uint32_t b = 0; b < input->blocks.count; b++)
    place_block(rewriter, b);
  Rewrite *rewrite = &rewriter->rewrite;
  rewriter->breaches = count_errors(rewriter, 0, &rewrite->breaches_left);
  rewriter->faults =
      rewrite->breaches_left
          ? count_errors(rewriter, check_grading(rewriter->assembly), &rewrite->faults_left)
          : rewriter->breaches;
}

// The regions of one loop among the results.
typedef struct LoopRecord {
  LoopOutcome outcome;
  uint32_t first, count, block;
} LoopRecord;

static void record_region(LoopRecord *record, RegionResultList results, uint32_t block) {
  const RegionResult *last = &results.items[results.count - 1];
  if (!record->count++)
    *record = (LoopRecord){
        {last->before.clocks, last->after.clocks, false, 0}, results.count - 1, 1, block};
  record->outcome.changed |= last->after.clocks != last->before.clocks || !keeps_order(last);
  record->outcome.hinted += last->plan->constraints.count != 0;
}

// The small regions of a long loop went by the estimate, so the whole is timed again.
static void explain_loop(Rewriter *rewriter, LoopRecord loop) {
  if (loop.count > 1) {
    loop.outcome.before = measure_on_cu(rewriter, &rewriter->input, loop.block, true);
    loop.outcome.after = measure_on_cu(rewriter, &rewriter->current, loop.block, true);
  }
  notes_on_loop(rewriter->arena, &rewriter->rewrite.result.regions.items[loop.first], loop.outcome);
}

Rewrite rewrite_function(Arena *arena, const Linkage *linkage, uint32_t index, const Padder *padder,
                         const Request *request, Diagnostics *diagnostics) {
  const Assembly *assembly = linkage->assembly;
  Rewriter rewriter = {arena,
                       arena_scratch(arena),
                       request,
                       diagnostics,
                       assembly,
                       assembly->serials[index],
                       .input = *assembly->functions.items[index],
                       .padder = padder};
  rewriter.gates = linkage_gates(rewriter.scratch, linkage, index);
  Function *input = &rewriter.input;
  input->instructions.capacity = input->instructions.count;
  input->instructions.items =
      COPY(arena, Instruction, input->instructions.items, input->instructions.count);
  FunctionResult *result = &rewriter.rewrite.result;
  *result = (FunctionResult){.name = input->name, .location = input->location};
  SpanList wholes = spans_cut(rewriter.scratch, input, request->choice);
  SpanList spans = pins_cut(arena, request, linkage, index, &rewriter.gates, input, &result->notes);
  uint32_t hot = function_hot_loop(input);
  LoopRecord *loops = NEW(rewriter.scratch, LoopRecord, input->loops.count);
  const Span *whole = wholes.items; // that the span was part of, before the pins cut it
  for (const Span *span = spans.items; span < spans.items + spans.count; span++) {
    const char *refusal = span_refusal(arena, span);
    while (whole->block < span->block || whole->end < span->end)
      whole++;
    if ((!span_has_work(span) && !span_has_work(whole)) ||
        (request->only_hot_loop && input->blocks.items[span->block].loop != hot))
      continue;
    if (refusal) {
      diagnose(diagnostics, SEVERITY_ERROR, input->location, "in %s: %s", input->name, refusal);
      break;
    }
    if (rewriter.current.instructions.count > input->instructions.count + COPY_BUDGET) {
      diagnose(diagnostics, SEVERITY_WARNING, input->location,
               "%s has too many regions in its blocks: those from %s on keep their text",
               input->name, input->blocks.items[span->block].name);
      break;
    }
    if (!rewriter.estimate)
      prepare(&rewriter);
    if (!span_has_work(span) && !count_in(rewriter.faults, span))
      continue;
    RegionResult region = rewrite_span(&rewriter, span);
    APPEND(arena, &result->regions, region);
    if (request->choice == CHOICE_AUTO && region.region->in_loop)
      record_region(&loops[input->blocks.items[span->block].loop], result->regions, span->block);
  }
  for (const LoopRecord *loop = loops; loop < loops + input->loops.count; loop++)
    if (loop->count)
      explain_loop(&rewriter, *loop);
  arena_destroy(rewriter.scratch);
  return rewriter.rewrite;
}
