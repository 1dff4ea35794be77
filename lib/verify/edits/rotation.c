// Let H be the work that stays and T the deferred work, each in its new order. The new code runs
// H, then the new trip any number of times, and then T. If the new trip does what T H does, that is
// H T, H T and so on. So it is enough that H T does what the old trip did, and that the branches
// decide the same above T as below it.
#include "verify/edits/rotation.h"

#include "isa/operands.h"
#include "isa/print.h"
#include "verify/order.h"

static const char *object(Arena *arena, const Instruction *instruction, const char *fault) {
  return arena_format(arena, "'%s' %s", instruction_describe(arena, instruction), fault);
}

static const char *check_deferred(Arena *arena, const Instruction *instruction,
                                  InstructionList branches) {
  if (opcode_has(instruction->opcode, TRAIT_SIDE_EFFECTS))
    return object(arena, instruction, "has side effects");
  for (const Instruction *branch = branches.items; branch < branches.items + branches.count;
       branch++)
    if (instruction_feeds(instruction, branch))
      return object(arena, instruction, "decides whether there is another trip");
  return NULL;
}

static const char *check_branch(Arena *arena, const Instruction *branch) {
  bool only_branches = opcode_has(branch->opcode, TRAIT_BRANCH);
  FOR_EACH_CELL (cell, branch, OPERAND_WRITE)
    only_branches = false;
  return only_branches ? NULL : object(arena, branch, "does more than branch");
}

// It must leave right all that T, or any code after T, goes on to read. The facts on aliases hold
// only within one trip, so it gets none.
static const char *check_new_trip(Arena *arena, const Region *region, const uint32_t *order,
                                  const bool *is_deferred) {
  Region shifted = *region;
  Instruction *instructions = NEW(arena, Instruction, region->count);
  uint32_t *nodes = NEW(arena, uint32_t, region->count), count = 0;
  for (int stays = 0; stays < 2; stays++)
    for (uint32_t i = 0; i < region->count; i++)
      if (is_deferred[order[i]] != stays)
        instructions[nodes[i] = count++] = region->instructions[order[i]];
  Word *live = COPY(arena, Word, region->live_out, bitset_words(region->cell_count));
  for (uint32_t i = region->count; i-- > 0;) {
    FOR_EACH_CELL (cell, &region->instructions[order[i]], is_deferred[order[i]] ? OPERAND_WRITE : 0)
      bitset_remove(live, cell);
    FOR_EACH_CELL (cell, &region->instructions[order[i]], is_deferred[order[i]] ? OPERAND_READ : 0)
      bitset_add(live, cell);
  }
  shifted.instructions = instructions;
  shifted.live_out = live;
  shifted.disjoint = (BitMatrix){0};
  return verify_order(arena, &shifted, nodes);
}

const char *verify_rotation(Arena *arena, const Region *region, InstructionList branches,
                            const uint32_t *order, const bool *is_deferred) {
  uint32_t *one_trip = NEW(arena, uint32_t, region->count), count = 0;
  for (int deferred = 0; deferred < 2; deferred++)
    for (uint32_t i = 0; i < region->count; i++)
      if (is_deferred[order[i]] == deferred)
        one_trip[count++] = order[i];
  const char *objection = verify_order(arena, region, one_trip);
  for (uint32_t i = 0; !objection && i < branches.count; i++)
    objection = check_branch(arena, &branches.items[i]);
  for (uint32_t node = 0; !objection && node < region->count; node++)
    if (is_deferred[node])
      objection = check_deferred(arena, &region->instructions[node], branches);
  return objection ? objection : check_new_trip(arena, region, order, is_deferred);
}
