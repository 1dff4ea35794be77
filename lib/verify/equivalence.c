#include "verify/comparison.h"

#include <string.h>

static bool same_successors(const Block *a, const Block *b) {
  bool same = a->successors.count == b->successors.count;
  for (uint32_t i = 0; same && i < a->successors.count; i++)
    same = a->successors.items[i] == b->successors.items[i];
  return same;
}

static void check_blocks(Comparison *comparison) {
  const Function *old = comparison->functions[SIDE_OLD], *new = comparison->functions[SIDE_NEW];
  if (old->wave_size != new->wave_size)
    comparison_object(comparison, 0, "its waves have %u lanes, and had %u in %s", new->wave_size,
                      old->wave_size, old->location.file);
  // If one side has more blocks, the successors nearly always show where.
  for (uint32_t b = 0; b < MINIMUM(old->blocks.count, new->blocks.count); b++) {
    if (!same_successors(&old->blocks.items[b], &new->blocks.items[b])) {
      comparison_object(comparison, new->blocks.items[b].end - 1,
                        "control goes to other blocks from here than it did from %s",
                        comparison_cite(comparison, SIDE_OLD, old->blocks.items[b].end - 1));
      return;
    }
  }
  if (old->blocks.count != new->blocks.count)
    comparison_object(comparison, new->instructions.count - 1, "it has %u blocks, and had %u in %s",
                      new->blocks.count, old->blocks.count, old->location.file);
}

DifferenceList equivalence_compare(Arena *arena, WaitEncoding encoding, const Function *original,
                                   const Function *changed) {
  static void (*const steps[])(Comparison *) = {check_blocks, comparison_check_values,
                                                comparison_check_waits, comparison_check_padding};
  Comparison comparison = {.arena = arena,
                           .scratch = arena_scratch(arena),
                           .encoding = encoding,
                           .functions = {original, changed}};
  for (Side side = 0; side < SIDE_COUNT; side++) {
    uint32_t count = comparison.functions[side]->instructions.count;
    comparison.partners[side] = NEW(comparison.scratch, uint32_t, count);
    memset(comparison.partners[side], 0xff, count * sizeof(uint32_t));
  }
  for (size_t i = 0; i < COUNT_OF(steps) && !comparison.differences.count; i++)
    steps[i](&comparison);
  arena_destroy(comparison.scratch);
  return comparison.differences;
}
