#include "analysis/answers/costs.h"

#include "analysis/measured_compare.h"
#include "support/names.h"

#include <stdlib.h>
#include <string.h>

static int32_t other_idle(const Stretch *stretch) {
  int32_t idle = stretch->timeline.clocks - stretch->timeline.matrix_clocks;
  for (Stall cause = 0; cause < STALL_COUNT; cause++)
    idle -= stretch->totals[cause].exposed;
  return stretch->timeline.matrix_clocks ? MAXIMUM(idle, 0) : 0;
}

// The model's figures are rounded means, so they are scaled to add up to `total`. Where it saw no
// idle clock at all, the time that each instruction takes to issue serves instead.
static int32_t *share_out(Arena *arena, const Timeline *timeline, int32_t total) {
  int32_t *shares = NEW(arena, int32_t, timeline->count), given = 0;
  int64_t sum = 0, so_far = 0;
  for (int pass = 0; pass < 2 && !sum; pass++)
    for (uint32_t i = 0; i < timeline->count; i++) {
      const Issue *issue = &timeline->issues[i];
      shares[i] = pass ? !issue->timing.matrix * issue->timing.issue : issue->uncovered;
      sum += shares[i];
    }
  for (uint32_t i = 0; sum && i < timeline->count; i++) {
    so_far += shares[i];
    shares[i] = (int32_t)(so_far * total / sum) - given;
    given += shares[i];
  }
  return shares;
}

static int compare_kinds(const void *first, const void *second) {
  const KindCost *a = first, *b = second;
  return a->idle != b->idle ? b->idle - a->idle : (int)a->purpose - (int)b->purpose;
}

static void charge_kinds(Arena *arena, const Stretch *stretch, const int32_t *shares,
                         Costs *costs) {
  const Purpose *purposes = purposes_find(arena, &stretch->path);
  KindCost all[PURPOSE_COUNT] = {0};
  for (uint32_t i = 0; i < stretch->timeline.count; i++) {
    all[purposes[i]].instructions += stretch->path.instructions[i]->opcode->kind != KIND_NONE;
    all[purposes[i]].idle += shares[i];
  }
  for (Purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++)
    all[purpose].purpose = purpose;
  qsort(all, PURPOSE_COUNT, sizeof *all, compare_kinds);
  for (const KindCost *kind = all; kind < all + PURPOSE_COUNT; kind++)
    if (kind->idle || (kind->instructions && kind->purpose != PURPOSE_MATRIX))
      APPEND(arena, &costs->kinds, *kind);
}

typedef struct Ledger {
  Names places;
  LineCosts lines;
  bool has_source;
} Ledger;

static LineCost *line_of(Ledger *ledger, const Instruction *instruction) {
  Arena *arena = ledger->places.arena;
  const Location *source = instruction->source;
  const char *key = source ? arena_format(arena, "%u %s", source->line, source->file) : "";
  if (!ledger->lines.count || names_find(&ledger->places, key) == NONE) {
    names_set(&ledger->places, key, ledger->lines.count);
    APPEND(arena, &ledger->lines,
           (LineCost){.line = source ? (Location){source->file, source->line, 0} : (Location){0}});
  }
  ledger->has_source |= source != NULL;
  LineCost *line = &ledger->lines.items[names_find(&ledger->places, key)];
  line->instructions++;
  line->spills += instruction_is_spill(instruction);
  return line;
}

static int compare_lines(const void *first, const void *second) {
  const LineCost *a = first, *b = second;
  if (a->measured != b->measured)
    return a->measured > b->measured ? -1 : 1;
  if (a->idle != b->idle)
    return b->idle - a->idle;
  if (a->clocks != b->clocks)
    return b->clocks - a->clocks;
  if (a->spills != b->spills)
    return a->spills > b->spills ? -1 : 1;
  if (a->line.line != b->line.line)
    return a->line.line < b->line.line ? -1 : 1;
  return strcmp(a->line.file, b->line.file);
}

static LineCosts close_ledger(Ledger *ledger) {
  if (!ledger->has_source)
    return (LineCosts){0};
  qsort(ledger->lines.items, ledger->lines.count, sizeof(LineCost), compare_lines);
  return ledger->lines;
}

// A wait has the line of whatever follows it, and its own time belongs there too.
static LineCosts charge_lines(Arena *arena, const Stretch *stretch, const int32_t *shares) {
  Ledger ledger = {.places.arena = arena};
  int32_t ready = 0;
  for (uint32_t i = 0; i < stretch->timeline.count; i++) {
    const Charge *charge = &stretch->charges[i];
    const Instruction *instruction = charge->issue->instruction;
    if (instruction->opcode->kind == KIND_NONE && charge->issue->cost.ready == ready)
      continue;
    LineCost *line = line_of(&ledger, instruction);
    line->is_measured = stretch->agreement != NULL;
    line->measured += line->is_measured ? stretch->agreement->instructions[i].measured : 0;
    line->clocks += charge->issue->cost.ready - ready;
    line->stalled += charge->cause == STALL_MATRIX_PIPE ? 0 : charge->clocks;
    line->idle += stretch->timeline.matrix_clocks ? charge->exposed + shares[i] : 0;
    const Conflict *conflict = instruction->opcode->conflict;
    if (conflict && conflict->degree > 1) {
      line->conflicts++;
      line->degree = MAXIMUM(line->degree, conflict->degree);
    }
    ready = charge->issue->cost.ready;
  }
  return close_ledger(&ledger);
}

Costs costs_find(Arena *arena, const Stretch *stretch) {
  Costs costs = {.other = other_idle(stretch)};
  const int32_t *shares = share_out(arena, &stretch->timeline, costs.other);
  charge_kinds(arena, stretch, shares, &costs);
  costs.lines = charge_lines(arena, stretch, shares);
  return costs;
}

LineCosts costs_of_spills(Arena *arena, const Function *function) {
  Ledger ledger = {.places.arena = arena};
  for (uint32_t i = 0; function && i < function->instructions.count; i++)
    if (instruction_is_spill(&function->instructions.items[i]))
      line_of(&ledger, &function->instructions.items[i]);
  return close_ledger(&ledger);
}
