#include "verify/rotated.h"

#include "isa/operands.h"
#include "isa/rewriting/branch.h"

static bool leads_to(const Function *function, uint32_t b, uint32_t one, uint32_t other) {
  const IndexList *next = &function->blocks.items[b].successors;
  return next->count == 2 && MINIMUM(next->items[0], next->items[1]) == one &&
         MAXIMUM(next->items[0], next->items[1]) == other;
}

static bool has_shape(const Function *function, uint32_t head) {
  const Block *blocks = function->blocks.items;
  uint32_t trip = head + 1, tail = head + 2;
  return tail < function->blocks.count && leads_to(function, head, trip, tail) &&
         leads_to(function, trip, trip, tail) && leads_to(function, tail, head, tail + 1) &&
         blocks[trip].predecessors.count == 2 && blocks[tail].predecessors.count == 2 &&
         !blocks[trip].address_taken && !blocks[tail].address_taken;
}

static void object(Unrotation *unrotation, const Instruction *instruction, const char *reason) {
  if (!unrotation->obstacle) {
    unrotation->obstacle = instruction;
    unrotation->reason = reason;
  }
}

static void check_loop(Unrotation *unrotation, const Function *function, const Block *head,
                       const uint8_t *roles) {
  const Instruction *code = function->instructions.items;
  const Block *trip = head + 1, *tail = head + 2;
  const Instruction *branch = &code[tail->end - 1];
  Operation test = branch->opcode->operation;
  if (!branch_opposite(test) || code[head->end - 1].opcode->operation != branch_opposite(test))
    object(unrotation, &code[head->end - 1], "it is not the opposite of the rotated loop's branch");
  if (code[trip->end - 1].opcode->operation != test)
    object(unrotation, &code[trip->end - 1], "it is not the branch of the loop that was rotated");
  for (const Block *block = head; block <= tail; block++)
    for (uint32_t i = block->first; i < block->end - 1; i++)
      if (code[i].flags & (INSTRUCTION_BOUNDARY | INSTRUCTION_SYMBOLIC) || roles[i])
        object(unrotation, &code[i], "a loop with such a boundary is not known to bear rotation");
  for (uint32_t i = tail->first; i < tail->end - 1; i++)
    if (instruction_feeds(&code[i], branch))
      object(unrotation, &code[i], "it is deferred, but decides whether there is another trip");
}

static void copy_code(Arena *arena, Function *into, const Function *from, uint32_t first,
                      uint32_t end) {
  for (uint32_t i = first; i < end; i++)
    APPEND(arena, &into->instructions, from->instructions.items[i]);
}

// `owners` has, for each block of the changed function, the original's.
static void roll_block(Arena *arena, Function *rolled, const Function *changed, uint32_t b,
                       bool is_rotated, const uint32_t *owners) {
  const Block *first = &changed->blocks.items[b], *last = first + (is_rotated ? 2 : 0);
  if (is_rotated)
    copy_code(arena, rolled, changed, first->first, first->end - 1);
  copy_code(arena, rolled, changed, last->first, last->end);
  Block block = *first;
  block.successors = (IndexList){0};
  for (uint32_t i = 0; i < last->successors.count; i++)
    APPEND(arena, &block.successors, owners[last->successors.items[i]]);
  function_end_block(arena, rolled, block);
}

static void peel_block(Arena *arena, Function *peeled, const Function *changed, uint32_t b,
                       bool is_trip) {
  const Block *block = &changed->blocks.items[b];
  if (is_trip) {
    copy_code(arena, peeled, changed, block[1].first, block[1].end - 1);
    copy_code(arena, peeled, changed, block[-1].first, block[-1].end - 1);
  }
  copy_code(arena, peeled, changed, is_trip ? block->end - 1 : block->first, block->end);
  function_end_block(arena, peeled, *block);
}

static Function *empty_copy(Arena *arena, const Function *function) {
  Function *copy = COPY(arena, Function, function, 1);
  function_clear(copy);
  return copy;
}

Unrotation unrotate(Arena *arena, const Function *original, const Function *changed,
                    const uint8_t *roles) {
  uint32_t count = original->blocks.count;
  if (changed->blocks.count <= count)
    return (Unrotation){0};
  Unrotation found = {.is_rotated = NEW(arena, bool, count), .blocks = NEW(arena, uint32_t, count)};
  IndexList owners = {0};
  for (uint32_t b = 0; b < count; b++) {
    found.blocks[b] = owners.count;
    found.is_rotated[b] = leads_to(original, b, b, b + 1) && has_shape(changed, owners.count);
    for (uint32_t i = 0; i < (found.is_rotated[b] ? 3 : 1); i++)
      APPEND(arena, &owners, b);
  }
  if (owners.count != changed->blocks.count)
    return (Unrotation){0};
  found.rolled = empty_copy(arena, changed);
  found.peeled = empty_copy(arena, changed);
  for (uint32_t b = 0; b < count; b++) {
    roll_block(arena, found.rolled, changed, found.blocks[b], found.is_rotated[b], owners.items);
    if (found.is_rotated[b])
      check_loop(&found, changed, &changed->blocks.items[found.blocks[b]], roles);
  }
  for (uint32_t b = 0; b < owners.count; b++)
    peel_block(arena, found.peeled, changed, b, b == found.blocks[owners.items[b]] + 1);
  function_find_loops(arena, found.rolled);
  function_find_loops(arena, found.peeled);
  return found;
}
