// The steps of a comparison, in their order.
#include "verify/comparison/comparison.h"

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
      comparison_doubt(comparison, new->blocks.items[b].end - 1,
                       "control goes to other blocks from here than it did from %s",
                       comparison_cite(comparison, SIDE_OLD, old->blocks.items[b].end - 1));
      return;
    }
  }
  if (old->blocks.count != new->blocks.count)
    comparison_doubt(comparison, new->instructions.count - 1, "it has %u blocks, and had %u in %s",
                     new->blocks.count, old->blocks.count, old->location.file);
}

static bool is_untouched(const Comparison *comparison) {
  const Function *old = comparison->functions[SIDE_OLD], *new = comparison->functions[SIDE_NEW];
  bool same = old->instructions.count == new->instructions.count;
  for (uint32_t i = 0; same && i < old->instructions.count; i++)
    same = strcmp(old->instructions.items[i].text, new->instructions.items[i].text) == 0;
  for (uint32_t b = 0; same && b < old->blocks.count; b++)
    same = old->blocks.items[b].end == new->blocks.items[b].end;
  return same;
}

void comparison_run(Comparison *comparison) {
  static void (*const steps[])(Comparison *) = {
      comparison_check_values,     comparison_study_loads,   comparison_find_replayed,
      comparison_check_waits,      comparison_check_padding, comparison_check_orders,
      comparison_check_unexplained};
  check_blocks(comparison);
  bool untouched =
      !comparison->differences.count && !comparison->rotated && is_untouched(comparison);
  for (Side side = 0; side < SIDE_COUNT; side++) {
    uint32_t count = comparison->functions[side]->instructions.count;
    comparison->partners[side] = NEW(comparison->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
      comparison->partners[side][i] = untouched ? i : NONE;
  }
  for (size_t i = 0; !untouched && i < COUNT_OF(steps) && !comparison->differences.count; i++)
    steps[i](comparison);
}
