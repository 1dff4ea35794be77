// The usual trip is the one that does the most matrix work, and then the most accesses: a branch
// around those guards the first or the last trip. A branch on EXEC skips nothing that it need not,
// since the lanes seldom all agree. Past that, the shortest way is taken: other code behind a
// uniform branch handles a rare case, such as the mask of a diagonal tile.
#include "analysis/path.h"

typedef struct Worth {
  int64_t matrix, accesses, divergent, shortness;
} Worth;

static bool is_worth_more(Worth a, Worth b) {
  if (a.matrix != b.matrix)
    return a.matrix > b.matrix;
  if (a.accesses != b.accesses)
    return a.accesses > b.accesses;
  return a.divergent != b.divergent ? a.divergent > b.divergent : a.shortness > b.shortness;
}

static const Instruction *last_of(const Function *function, const Block *block) {
  return block->end > block->first ? &function->instructions.items[block->end - 1] : NULL;
}

static bool branches_on_exec(const Function *function, const Block *block) {
  const Instruction *last = last_of(function, block);
  if (last && opcode_has(last->opcode, TRAIT_BRANCH))
    FOR_EACH_CELL (cell, last, OPERAND_READ)
      if (cell == CELL_EXEC)
        return true;
  return false;
}

static Worth add_block(const Function *function, uint32_t b, Worth worth) {
  const Block *block = &function->blocks.items[b];
  for (uint32_t i = block->first; i < block->end; i++) {
    const Opcode *opcode = function->instructions.items[i].opcode;
    worth.matrix += opcode->kind == KIND_MATRIX;
    worth.accesses += opcode->kind == KIND_LDS || opcode->kind == KIND_GLOBAL ||
                      opcode_has(opcode, TRAIT_BARRIER);
  }
  bool divergent =
      block->predecessors.count == 1 &&
      branches_on_exec(function, &function->blocks.items[block->predecessors.items[0]]);
  *(divergent ? &worth.divergent : &worth.shortness) +=
      (divergent ? 1 : -1) * (int64_t)(block->end - block->first);
  return worth;
}

// The best way from one block to the end of the trip.
typedef struct Way {
  bool exists;
  uint32_t next; // a place among the loop's blocks; 0 for the header, which ends the trip
  Worth worth;
} Way;

// The blocks stand in the order of a trip, so every edge but a loop's own runs to a later one. The
// end of an inner loop that leaves from its top goes on with the block after that loop.
static Way *find_ways(Arena *arena, const Function *function, IndexList blocks) {
  uint32_t *places = NEW(arena, uint32_t, function->blocks.count); // plus one
  for (uint32_t i = 0; i < blocks.count; i++)
    places[blocks.items[i]] = i + 1;
  Way *ways = NEW(arena, Way, blocks.count);
  for (uint32_t i = blocks.count; i-- > 0;) {
    const IndexList *successors = &function->blocks.items[blocks.items[i]].successors;
    for (uint32_t k = 0; k < successors->count; k++) {
      uint32_t next = places[successors->items[k]] - 1;
      if (next && next <= i)
        next +=
            function->loops.items[function->blocks.items[successors->items[k]].loop].blocks.count;
      if (next >= blocks.count || (next && (next <= i || !ways[next].exists)))
        continue;
      Worth worth = next ? ways[next].worth : (Worth){0};
      if (!ways[i].exists || is_worth_more(worth, ways[i].worth))
        ways[i] = (Way){true, next, worth};
    }
    ways[i].worth = add_block(function, blocks.items[i], ways[i].worth);
  }
  return ways;
}

static void choose_blocks(Arena *arena, const Function *function, const Loop *loop,
                          UsualTrip *trip) {
  Arena *scratch = arena_scratch(arena);
  const Way *ways = find_ways(scratch, function, loop->blocks);
  for (uint32_t i = 0, next = 0; i < loop->blocks.count; i++) {
    bool on_way = i == next || !ways[0].exists;
    APPEND(arena, on_way ? &trip->blocks : &trip->skipped, loop->blocks.items[i]);
    next = i == next ? ways[i].next : next;
  }
  arena_destroy(scratch);
}

// A block that a branch may skip, and that does nothing but pass a barrier. It can be right only if
// another part of the workgroup passes a barrier elsewhere in its place.
static bool is_lone_barrier(const Function *function, const Block *block) {
  if (block->predecessors.count != 1 ||
      function->blocks.items[block->predecessors.items[0]].successors.count != 2)
    return false;
  bool barrier = false;
  for (uint32_t i = block->first; i < block->end; i++) {
    const Instruction *instruction = &function->instructions.items[i];
    barrier |= opcode_has(instruction->opcode, TRAIT_BARRIER);
    if (instruction->opcode->kind != KIND_SCALAR && instruction->opcode->kind != KIND_NONE)
      return false;
    FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
      return false;
  }
  return barrier;
}

// Whether a part of each workgroup passes one more barrier than the rest before it gets to the
// loop. One such barrier starts a stagger, and the next ends it. A compiler may have moved the
// block out of line, so its place is that of the branch.
static bool is_staggered(const Function *function, const Loop *loop) {
  uint32_t first = loop->header;
  for (uint32_t i = 0; i < loop->blocks.count; i++)
    first = MINIMUM(first, loop->blocks.items[i]);
  bool staggered = false;
  for (const Block *block = function->blocks.items;
       block < function->blocks.items + function->blocks.count; block++)
    staggered ^= block->predecessors.count && block->predecessors.items[0] < first &&
                 is_lone_barrier(function, block);
  return staggered;
}

UsualTrip path_usual(Arena *arena, const Function *function, const Loop *loop) {
  UsualTrip trip = {.path = {.loop = loop != NULL}};
  if (loop)
    choose_blocks(arena, function, loop, &trip);
  for (uint32_t b = 0; !loop && b < function->blocks.count; b++)
    APPEND(arena, &trip.blocks, b);
  LIST(const Instruction *) instructions = {0};
  LIST(bool) taken = {0};
  for (uint32_t k = 0; k < trip.blocks.count; k++) {
    uint32_t b = trip.blocks.items[k], next = trip.blocks.items[(k + 1) % trip.blocks.count];
    const Block *block = &function->blocks.items[b];
    for (uint32_t i = block->first; i < block->end; i++) {
      const Instruction *instruction = &function->instructions.items[i];
      APPEND(arena, &instructions, instruction);
      APPEND(arena, &taken,
             loop && i + 1 == block->end && opcode_has(instruction->opcode, TRAIT_BRANCH) &&
                 (next != b + 1 || opcode_has(instruction->opcode, TRAIT_NO_FALL_THROUGH)));
    }
  }
  trip.path.instructions = instructions.items;
  trip.path.taken = taken.items;
  trip.path.count = instructions.count;
  trip.path.staggered = loop && is_staggered(function, loop);
  return trip;
}
