#include "driver/assembly/loops/peel.h"

#include "machine/hazards/rules.h"

#include <string.h>

typedef struct Peeler {
  Arena *arena;
  Function function;
  IndexList origins;
} Peeler;

static void add_code(Peeler *peeler, InstructionList code) {
  InstructionList *all = &peeler->function.instructions;
  for (uint32_t i = 0; i < code.count; i++) {
    APPEND(peeler->arena, &peeler->origins, code.items[i].id);
    APPEND(peeler->arena, all, code.items[i]);
    all->items[all->count - 1].id = all->count - 1;
  }
}

static void add_block(Peeler *peeler, Block block, IndexList successors) {
  block.successors = successors;
  function_end_block(peeler->arena, &peeler->function, block);
}

static InstructionList slice(const Function *function, uint32_t first, uint32_t end) {
  return (InstructionList){function->instructions.items + first, end - first, 0};
}

// An array by block, with zeros for the two that come behind the loop's.
static void *widen(Arena *arena, const void *by_block, size_t size, uint32_t count, uint32_t loop) {
  char *widened = arena_allocate(arena, count + 2, size);
  size_t above = (loop + 1) * size;
  memcpy(widened, by_block, above);
  memcpy(widened + above + 2 * size, (const char *)by_block + above, count * size - above);
  return widened;
}

// The loop's own branch stands for all three.
static void add_loop(Peeler *peeler, const Rewriter *rewriter, uint32_t b, Peeled *peeled) {
  const Block *block = &rewriter->current.blocks.items[b];
  InstructionList branch = slice(&rewriter->current, block->end - 1, block->end), cushion = {0};
  IndexList onwards = {COPY(peeler->arena, uint32_t, ((uint32_t[]){b + 1, b + 2}), 2), 2, 2};
  add_code(peeler, peeled->head);
  add_code(peeler, branch);
  add_block(peeler, *block, onwards);
  add_code(peeler, peeled->tail);
  add_code(peeler, peeled->head);
  add_code(peeler, branch);
  add_block(peeler, *block, onwards);
  waits_append(rewriter->padder, (Needs){.wait_states = HAZARD_WINDOW}, &cushion);
  peeled->cushion = cushion.count;
  add_code(peeler, cushion);
  add_code(peeler, peeled->tail);
  add_code(peeler, branch);
}

Peeled *peel_loop(Arena *arena, const Rewriter *rewriter, uint32_t block, uint32_t kept) {
  const Function *old = &rewriter->current;
  const Block *loop = &old->blocks.items[block];
  Peeled *peeled = NEW(arena, Peeled, 1);
  peeled->head = slice(old, loop->first, loop->first + kept);
  peeled->tail = slice(old, loop->first + kept, loop->end - 1);
  Peeler peeler = {arena, .function = *old};
  function_clear(&peeler.function);
  for (uint32_t b = 0; b < old->blocks.count; b++) {
    const Block *own = &old->blocks.items[b];
    IndexList successors = {0};
    for (uint32_t i = 0; i < own->successors.count; i++)
      APPEND(arena, &successors, own->successors.items[i] + 2 * (own->successors.items[i] > block));
    if (b == block)
      add_loop(&peeler, rewriter, b, peeled);
    else
      add_code(&peeler, slice(old, own->first, own->end));
    add_block(&peeler, *own, successors);
  }
  function_find_loops(arena, &peeler.function);
  const Block *trip = &peeler.function.blocks.items[block + 1];
  peeled->span = (Span){block + 1, trip->first, trip->end - 1, .chosen = true};
  peeled->origins = peeler.origins.items;
  Rewriter *inner = &peeled->rewriter;
  *inner = *rewriter;
  inner->arena = inner->scratch = arena;
  inner->input = peeler.function;
  uint32_t count = old->blocks.count;
  inner->gates.entered = widen(arena, rewriter->gates.entered, sizeof(bool), count, block);
  inner->gates.left = widen(arena, rewriter->gates.left, sizeof(bool), count, block);
  inner->anchors = widen(arena, rewriter->anchors, sizeof(Anchor), count, block);
  rewriter_survey(inner, rewriter->surroundings.launch);
  return peeled;
}

bool peel_finish(Peeled *peeled, InstructionList trip, Peel *peel) {
  Rewriter *rewriter = &peeled->rewriter;
  Flow *flow = &rewriter->flow;
  uint32_t below = peeled->span.block + 1;
  flow_update(flow, &rewriter->current, peeled->span.block);
  flow_restore(flow, flow->entries[below]);
  uint32_t first = rewriter->current.blocks.items[below].first += peeled->cushion;
  uint32_t shortfall = flow_shortfall(flow, &rewriter->current, below, first);
  if (shortfall == NONE)
    return false;
  *peel = (Peel){peeled->span.block - 1, .trip = trip};
  for (uint32_t i = 0; i < trip.count; i++)
    trip.items[i].id = trip.items[i].id == NONE ? NONE : peeled->origins[trip.items[i].id];
  if (shortfall)
    waits_append(rewriter->padder, (Needs){.wait_states = (uint8_t)shortfall}, &peel->tail);
  for (uint32_t i = 0; i < peeled->head.count; i++)
    APPEND(rewriter->arena, &peel->head, peeled->head.items[i]);
  for (uint32_t i = 0; i < peeled->tail.count; i++)
    APPEND(rewriter->arena, &peel->tail, peeled->tail.items[i]);
  return true;
}
