// Regions are rewritten one at a time, each against the code as it then stands, so that the
// function is correct after every step.
#include "driver/assembly/rewrite.h"

#include "analysis/bound.h"
#include "analysis/check.h"
#include "analysis/trip.h"
#include "driver/assembly/loops/rotate.h"
#include "driver/assembly/pins/pins.h"
#include "driver/notes.h"
#include "machine/cu/bound.h"
#include "registers/usage.h"

// Each region's block is copied and modelled whole. Past this many copied instructions, the other
// regions of a function keep their text.
enum { COPY_BUDGET = 1 << 21 };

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
  attempt->stripped = rewriter_region(attempt->rewriter, attempt->span);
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
  result->before.clocks = result->after.clocks = rewriter_measure(rewriter, span, result->region);
  result->final_bound = rewriter_bound(rewriter, span->block, in_loop);
  if (span->first == span->end || (!automatic && !attempt->faults && keeps_order(result)))
    return;
  if (automatic)
    result->notes.count = 0;
  Replacement replacement = {span->first, span->end, {0}};
  attempt->obstacle =
      rewriter_install(rewriter, span, &attempt->stripped, result->order, &replacement.code);
  if (attempt->obstacle)
    return;
  result->after.clocks = rewriter_measure(rewriter, span, result->region);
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
  bool on_cu = trip_runs_on_cu(rewriter->request->machine, result->region);
  APPEND(arena, &result->notes,
         arena_format(arena, "with its new waits and nops, %s goes from %d to %d %s",
                      result->region->block, result->before.clocks, result->after.clocks,
                      on_cu ? "modelled clocks" : "clocks by the quick estimate"));
}

static void roll_back(void *self, Proposal *proposal, const char *reason) {
  const Attempt *attempt = self;
  attempt->rewriter->current.blocks.items[attempt->span->block] = attempt->old_block;
  if (reason)
    rewrite_explain_roll_back(proposal->arena, &proposal->results.items[0], reason);
}

static RegionResult rewrite_span(Rewriter *rewriter, const Span *span, Stripped *stripped) {
  static const Backend backend = {gather, NULL, write_script, verify, commit, roll_back};
  Attempt attempt = {rewriter, span, .faults = count_in(rewriter->faults, span)};
  Request request = *rewriter->request;
  request.estimates = true; // the text is what is measured
  RegionResultList results =
      driver_run(rewriter->arena, &request, &backend, &attempt, rewriter->diagnostics);
  *stripped = attempt.stripped;
  return results.items[0];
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
  Occupancy launch = launch_find(machine, input, usage_allocated(input));
  rewriter->anchors = rewriter_find_anchors(scratch, input);
  rewriter_survey(rewriter, launch.launch);
  rewriter->fence = bound_fence(input->opcodes);
  rewriter->estimate =
      model_create(scratch, machine, input->opcodes, input->cell_count, MODEL_LITERAL);
  rewriter->at_best = model_create(scratch, cu_at_best(scratch, machine), input->opcodes,
                                   input->cell_count, MODEL_LITERAL);
  APPEND(
      rewriter->arena, &rewriter->rewrite.result.notes,
      arena_format(rewriter->arena, "modelled with %s", launch_describe(rewriter->arena, &launch)));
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
  IndexList results;
  uint32_t block, faults;
} LoopRecord;

static void record_region(Rewriter *rewriter, LoopRecord *record, const Span *span) {
  const RegionResultList *results = &rewriter->rewrite.result.regions;
  const RegionResult *last = &results->items[results->count - 1];
  if (!record->results.count)
    *record =
        (LoopRecord){{last->before.clocks, last->after.clocks, false, 0}, .block = span->block};
  APPEND(rewriter->scratch, &record->results, results->count - 1);
  record->faults += count_in(rewriter->faults, span);
  record->outcome.changed |= last->after.clocks != last->before.clocks || !keeps_order(last);
  record->outcome.hinted += last->plan->constraints.count != 0;
}

// The flow has kept what the old code leaves pending, so the code below is padded for that too.
static void restore_block(Rewriter *rewriter, uint32_t b) {
  const Block *block = &rewriter->input.blocks.items[b];
  ReplacementList *all = &rewriter->rewrite.script.replacements;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < all->count; i++) {
    Span span = {b, all->items[i].first, .end = all->items[i].end};
    if (span.first >= block->first && span.end <= block->end)
      rewriter->rewrite.breaches_left += count_in(rewriter->breaches, &span);
    else
      all->items[kept++] = all->items[i];
  }
  all->count = kept;
  rewriter->current.blocks.items[b] = *block;
}

static void withdraw_loop(Rewriter *rewriter, LoopRecord *loop) {
  const Function *input = &rewriter->input;
  uint32_t index = input->blocks.items[loop->block].loop;
  IndexList blocks = input->loops.items[index].blocks;
  for (uint32_t i = 0; i < blocks.count; i++)
    if (input->blocks.items[blocks.items[i]].loop == index)
      restore_block(rewriter, blocks.items[i]);
  for (uint32_t i = 0; i < loop->results.count; i++) {
    RegionResult *result = &rewriter->rewrite.result.regions.items[loop->results.items[i]];
    result->before.clocks = loop->outcome.before; // its own counted the new regions above it
    region_roll_back(rewriter->arena, result, REGION_WITHDRAWN, NULL);
  }
  loop->outcome.changed = false;
  loop->outcome.after = loop->outcome.before;
}

// The small regions of a long loop went by the estimate, so the whole is timed again.
static void judge_loop(Rewriter *rewriter, LoopRecord loop) {
  if (loop.results.count > 1) {
    loop.outcome.before = rewriter_measure_on_cu(rewriter, rewriter->original, loop.block, true);
    loop.outcome.after = rewriter_measure_on_cu(rewriter, &rewriter->current, loop.block, true);
  }
  if (loop.outcome.changed && loop.outcome.after > loop.outcome.before && !loop.faults)
    withdraw_loop(rewriter, &loop);
  notes_on_loop(rewriter->arena, &rewriter->rewrite.result.regions.items[loop.results.items[0]],
                loop.outcome);
}

// A loop that may be rotated, once the code around it has its last order.
typedef struct Pending {
  const Span *span;
  Stripped stripped;
  uint32_t result;
} Pending;

typedef LIST(Pending) PendingList;

// Each cut copies the whole function, so a long one gets only so many loops rotated.
static void rotate_pending(Rewriter *rewriter, PendingList loops) {
  enum { ROTATION_BUDGET = 1 << 16 };
  Rewrite *rewrite = &rewriter->rewrite;
  RegionResultList *regions = &rewrite->result.regions;
  if (!loops.count)
    return;
  rewrite->unrotated = COPY(rewriter->arena, RegionResult, regions->items, regions->count);
  loops.count = MINIMUM(loops.count, ROTATION_BUDGET / rewriter->input.instructions.count);
  for (const Pending *loop = loops.items; loop < loops.items + loops.count; loop++)
    rotate_span(rewriter, loop->span, &loop->stripped, &regions->items[loop->result],
                &rewrite->script);
}

Rewrite rewrite_function(Arena *arena, const Linkage *linkage, uint32_t index, const Padder *padder,
                         const Request *request, Diagnostics *diagnostics) {
  const Assembly *assembly = linkage->assembly;
  Rewriter rewriter = {arena,
                       arena_scratch(arena),
                       request,
                       diagnostics,
                       assembly,
                       assembly->functions.items[index],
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
  PendingList pending = {0};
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
    Pending loop = {span, .result = result->regions.count};
    RegionResult region = rewrite_span(&rewriter, span, &loop.stripped);
    if (rotate_suits(&rewriter, assembly->text ? assembly->origins[index] : NULL, span))
      APPEND(rewriter.scratch, &pending, loop);
    APPEND(arena, &result->regions, region);
    if (request->choice == CHOICE_AUTO && region.region->in_loop)
      record_region(&rewriter, &loops[input->blocks.items[span->block].loop], span);
  }
  for (const LoopRecord *loop = loops; loop < loops + input->loops.count; loop++)
    if (rewriter.estimate && loop->results.count)
      judge_loop(&rewriter, *loop);
  if (!rewriter.rewrite.faults_left)
    rotate_pending(&rewriter, pending);
  arena_destroy(rewriter.scratch);
  return rewriter.rewrite;
}
