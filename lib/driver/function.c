#include "driver/function.h"

#include "analysis/path.h"
#include "schedule/heuristics.h"
#include "support/limits.h"

// Each loop's trip holds those of the loops in it. Past this many instructions in one function,
// regions are modelled alone, so that the time stays linear.
enum { CONTEXT_BUDGET = 1 << 20 };

static bool has_matrix(const Function *function, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++)
    if (function->instructions.items[i].opcode->kind == KIND_MATRIX)
      return true;
  return false;
}

// For each loop, whether it has matrix instructions outside its inner loops.
static bool *find_matrix_loops(Arena *arena, const Function *function, bool *any) {
  bool *matrix_loops = NEW(arena, bool, function->loops.count);
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    const Block *block = &function->blocks.items[b];
    if (block->loop != NONE && has_matrix(function, block->first, block->end))
      *any = matrix_loops[block->loop] = true;
  }
  return matrix_loops;
}

// A choice replaces iglp_opt wherever that stands. Otherwise it is for the loops with matrix
// instructions, or for the straight code of a kernel that has no such loop.
static void choose(Arena *arena, const Function *function, Choice choice, SpanList spans) {
  bool any = false;
  const bool *matrix_loops = find_matrix_loops(arena, function, &any);
  for (Span *span = spans.items; span < spans.items + spans.count; span++) {
    uint32_t loop = function->blocks.items[span->block].loop;
    bool in_matrix_loop = loop != NONE && matrix_loops[loop];
    if (choice == CHOICE_AUTO && in_matrix_loop)
      span->chosen = span->end - span->first > 1;
    else if (choice != CHOICE_NONE && (in_matrix_loop || !any))
      span->chosen = has_matrix(function, span->first, span->end);
    for (uint32_t i = 0; i < span->hints.count; i++)
      span->chosen |= span->hints.items[i].kind == HINT_STRATEGY;
  }
}

SpanList spans_cut(Arena *arena, const Function *function, Choice choice) {
  SpanList spans = {0};
  const HintList *hints = &function->hints;
  uint32_t next_hint = 0;
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    const Block *block = &function->blocks.items[b];
    for (uint32_t first = block->first, end = first; first <= block->end; first = ++end) {
      while (end < block->end && !(function->instructions.items[end].flags & INSTRUCTION_BOUNDARY))
        end++;
      Span span = {.block = b, .first = first, .end = end};
      for (; next_hint < hints->count && hints->items[next_hint].position <= end &&
             hints->items[next_hint].block <= b;
           next_hint++)
        APPEND(arena, &span.hints, hints->items[next_hint]);
      APPEND(arena, &spans, span);
    }
  }
  if (choice != CHOICE_HINTS)
    choose(arena, function, choice, spans);
  return spans;
}

const char *span_refusal(Arena *arena, const Span *span) {
  if (span->end - span->first > LIMIT_REGION_INSTRUCTIONS)
    return arena_format(arena, "a region has %u instructions, and the limit is %d",
                        span->end - span->first, LIMIT_REGION_INSTRUCTIONS);
  if (span->hints.count > LIMIT_GROUPS)
    return arena_format(arena, "a region has %u hints, and the limit is %d", span->hints.count,
                        LIMIT_GROUPS);
  return NULL;
}

// The allocator may drop a copy, and its readers then read the load's own registers. A copy at the
// end of a loop feeds the instructions at its top, so one pass is not enough.
static void add_copies(const Function *function, Word *loaded) {
  for (bool grew = true; grew;) {
    grew = false;
    for (uint32_t i = 0; i < function->instructions.count; i++) {
      const Instruction *copy = &function->instructions.items[i];
      bool forwards = false;
      if (opcode_has(copy->opcode, TRAIT_COPY))
        FOR_EACH_CELL (cell, copy, OPERAND_READ)
          forwards |= bitset_has(loaded, cell);
      if (forwards)
        FOR_EACH_CELL (cell, copy, OPERAND_WRITE) {
          grew |= !bitset_has(loaded, cell);
          bitset_add(loaded, cell);
        }
    }
  }
}

Surroundings surroundings_find(Arena *arena, const Function *function, const Machine *machine) {
  Word *asm_loaded = bitset_create(arena, function->cell_count);
  Surroundings surroundings = {machine,
                               liveness_compute(arena, function),
                               .arena = arena,
                               .trips = NEW(arena, SharedTrip, function->loops.count),
                               .places = NEW(arena, uint32_t, function->blocks.count),
                               .context_left = CONTEXT_BUDGET};
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const Instruction *instruction = &function->instructions.items[i];
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
      if (wait_has(instruction->wait, counter) && instruction->wait.count[counter])
        surroundings.counted_waits |= 1U << counter;
    if (opcode_has(instruction->opcode, TRAIT_INLINE_ASM) &&
        wait_counters_raised(machine->wait_encoding, instruction->opcode, true)) {
      FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
        bitset_add(asm_loaded, cell);
      surroundings.asm_loaded = asm_loaded;
    }
  }
  if (surroundings.asm_loaded)
    add_copies(function, asm_loaded);
  return surroundings;
}

static void copy_trip(Surroundings *surroundings, uint32_t loop) {
  const Function *function = surroundings->liveness.function;
  Arena *scratch = arena_scratch(surroundings->arena);
  UsualTrip usual = path_usual(scratch, function, &function->loops.items[loop]);
  uint32_t count = usual.path.count;
  surroundings->context_left -= MINIMUM(count, surroundings->context_left);
  Instruction *twice = NEW(surroundings->arena, Instruction, 2 * (size_t)count);
  for (uint32_t i = 0; i < count; i++)
    twice[i] = twice[count + i] = *usual.path.instructions[i];
  for (uint32_t i = 0, place = 1; i < usual.blocks.count; i++) {
    const Block *block = &function->blocks.items[usual.blocks.items[i]];
    if (block->loop == loop)
      surroundings->places[usual.blocks.items[i]] = place;
    place += block->end - block->first;
  }
  surroundings->trips[loop] = (SharedTrip){twice, count, usual.path.staggered};
  arena_destroy(scratch);
}

// Where the span starts in its loop's trip; NONE if it is in none that has been copied.
static uint32_t place_in_trip(const Surroundings *surroundings, const Span *span) {
  uint32_t place = surroundings->places[span->block];
  return place ? place - 1 + span->first -
                     surroundings->liveness.function->blocks.items[span->block].first
               : NONE;
}

static void add_rest_of_trip(Surroundings *surroundings, const Span *span, Region *region) {
  uint32_t loop = surroundings->liveness.function->blocks.items[span->block].loop;
  if (loop == NONE)
    return;
  const SharedTrip *trip = &surroundings->trips[loop];
  if (!trip->twice && surroundings->context_left)
    copy_trip(surroundings, loop);
  uint32_t place = place_in_trip(surroundings, span);
  if (!trip->twice || place == NONE)
    return;
  region->in_loop = true;
  region->staggered = trip->staggered;
  region->rest_of_trip = trip->twice + place + region->count;
  region->rest_of_trip_count = trip->count - region->count;
}

uint32_t span_rarity(const Surroundings *surroundings, const Span *span) {
  const Function *function = surroundings->liveness.function;
  uint32_t loop = function->blocks.items[span->block].loop;
  if (loop == NONE)
    return function->loops.count && !has_matrix(function, span->first, span->end)
               ? heuristics.outer_rarity + heuristics.skipped_rarity
               : 0;
  bool skipped = surroundings->trips[loop].twice && !surroundings->places[span->block];
  return (function->loops.items[loop].innermost ? 0 : heuristics.outer_rarity) +
         (skipped ? heuristics.skipped_rarity : 0);
}

void surroundings_reorder(const Surroundings *surroundings, const Span *span,
                          const Instruction *instructions, const uint32_t *order) {
  uint32_t place = place_in_trip(surroundings, span);
  if (place == NONE)
    return;
  const SharedTrip *trip =
      &surroundings->trips[surroundings->liveness.function->blocks.items[span->block].loop];
  for (uint32_t i = 0; i < span->end - span->first; i++)
    trip->twice[place + i] = trip->twice[trip->count + place + i] = instructions[order[i]];
}

static Pressure count_live_through(Arena *arena, const Function *function, const Region *region) {
  Word *through = COPY(arena, Word, region->live_out, bitset_words(region->cell_count));
  for (uint32_t i = 0; i < region->count; i++)
    FOR_EACH_CELL (cell, &region->instructions[i], OPERAND_READ | OPERAND_WRITE)
      bitset_remove(through, cell);
  return liveness_count(function, through);
}

Region *region_from_span(Arena *arena, Surroundings *surroundings, const Span *span) {
  const Function *function = surroundings->liveness.function;
  const Block *block = &function->blocks.items[span->block];
  const Instruction *all = function->instructions.items;
  uint32_t count = span->end - span->first;
  Region *region = NEW(arena, Region, 1);
  *region = (Region){
      .function = function->name,
      .block = block->name,
      .cpu = surroundings->machine->cpu,
      .opcodes = function->opcodes,
      .instructions = COPY(arena, Instruction, count ? all + span->first : NULL, count),
      .count = count,
      .cell_count = function->cell_count,
      .wait_encoding = surroundings->machine->wait_encoding,
      .counted_waits = surroundings->counted_waits,
      .waves = surroundings->launch.waves,
      .workgroup_waves = surroundings->launch.workgroup_waves,
      .asm_loaded = surroundings->asm_loaded,
      .boundary_above = span->first > block->first ? &all[span->first - 1] : NULL,
      .boundary_below = span->end < block->end ? &all[span->end] : NULL,
      .live_out = liveness_at(arena, &surroundings->liveness, span->block, span->end),
  };
  for (uint32_t i = 0; i < span->hints.count; i++) {
    APPEND(arena, &region->hints, span->hints.items[i]);
    region->hints.items[i].position -= span->first;
  }
  region->live_through = count_live_through(arena, function, region);
  add_rest_of_trip(surroundings, span, region);
  return region;
}

void span_reorder(Function *function, const Span *span, const Instruction *instructions,
                  const uint32_t *order) {
  for (uint32_t i = span->first; i < span->end; i++)
    function->instructions.items[i] = instructions[order[i - span->first]];
}
