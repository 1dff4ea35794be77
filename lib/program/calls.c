#include "program/calls.h"

#include "isa/operands.h"
#include "program/address.h"
#include "program/callees.h"
#include "support/indices.h"
#include "support/limits.h"

enum { DEEPEST = 16 };

// Some blocks of a function, as they are being copied.
typedef struct Body {
  const Function *function;
  const Callees *callees;
  IndexList blocks; // in their order
  uint32_t entry;
  uint32_t link; // the register that holds the return address; NONE for the outermost
} Body;

typedef struct Inliner {
  Arena *arena, *scratch;
  Function *made;
  LIST(Home) homes;
  LIST(Callees) known;
  const Body *stack[DEEPEST];
  uint32_t depth;
  int64_t budget;       // instructions that may still be copied or looked at
  const Opcode **jumps; // by a call's opcode: the branch that it becomes
  bool followed;
} Inliner;

static const Callees *callees_of(Inliner *inliner, const Function *function) {
  for (uint32_t i = 0; i < inliner->known.count; i++)
    if (inliner->known.items[i].function == function)
      return &inliner->known.items[i];
  APPEND(inliner->scratch, &inliner->known, callees_find(inliner->scratch, function));
  return &inliner->known.items[inliner->known.count - 1];
}

static bool returns(const Body *body, const Block *block) {
  const Instruction *last = &body->function->instructions.items[block->end - 1];
  return address_jumps(last->opcode) && instruction_target(last)->cell == body->link;
}

// Whether control may go on from the block to a place that the function's graph does not show.
static bool strays(const Body *body, const Block *block) {
  const Function *function = body->function;
  const Opcode *last = function->instructions.items[block->end - 1].opcode;
  bool falls = !opcode_has(last, TRAIT_NO_FALL_THROUGH);
  if (falls && block->end == function->instructions.count)
    return true;
  return opcode_has(last, TRAIT_BRANCH) && !block->successors.count;
}

// Lists the blocks between the entry and the returns. False if the callee cannot be followed.
static bool trace_body(Inliner *inliner, Body *body) {
  const Function *function = body->function;
  for (uint32_t i = 0; i < inliner->depth; i++)
    if (inliner->stack[i]->function == function && inliner->stack[i]->entry == body->entry)
      return false;
  IndexList *blocks = &body->blocks;
  APPEND(inliner->scratch, blocks, body->entry);
  for (uint32_t next = 0; next < blocks->count; next++) {
    const Block *block = &function->blocks.items[blocks->items[next]];
    inliner->budget -= block->end - block->first;
    if (inliner->budget < 0 || (!returns(body, block) && strays(body, block)))
      return false;
    for (uint32_t i = 0; !returns(body, block) && i < block->successors.count; i++) {
      uint32_t k = 0;
      while (k < blocks->count && blocks->items[k] != block->successors.items[i])
        k++;
      inliner->budget -= k / 64;
      if (k == blocks->count)
        APPEND(inliner->scratch, blocks, block->successors.items[i]);
    }
  }
  indices_sort(*blocks);
  return true;
}

// Empty unless every target of the call can be followed.
typedef LIST(Body) BodyList;
static BodyList bodies_of(Inliner *inliner, const Body *caller, const Instruction *call) {
  BodyList bodies = {0};
  if (!opcode_has(call->opcode, TRAIT_CALL) || inliner->depth == DEEPEST || inliner->budget < 0)
    return bodies;
  ReferenceList targets = callees_at(inliner->scratch, caller->callees, call);
  for (uint32_t i = 0; i < targets.count; i++) {
    Body body = {targets.items[i].function, .entry = targets.items[i].block,
                 .link = instruction_result(call)->cell};
    if (!trace_body(inliner, &body))
      return (BodyList){0};
    body.callees = callees_of(inliner, body.function);
    APPEND(inliner->scratch, &bodies, body);
  }
  return bodies;
}

static uint32_t open_block(Inliner *inliner, const char *name) {
  Function *made = inliner->made;
  uint32_t first = made->instructions.count;
  APPEND(inliner->arena, &made->blocks, (Block){.name = name, .first = first, .end = first});
  return made->blocks.count - 1;
}

static void link_blocks(Inliner *inliner, uint32_t from, uint32_t to) {
  APPEND(inliner->arena, &inliner->made->blocks.items[from].successors, to);
}

static Instruction *copy_instruction(Inliner *inliner, const Body *body, const Instruction *from) {
  Function *made = inliner->made;
  APPEND(inliner->arena, &inliner->homes, (Home){body->function, from, body->link != NONE});
  APPEND(inliner->arena, &made->instructions, *from);
  made->blocks.items[made->blocks.count - 1].end++;
  Instruction *copy = &made->instructions.items[made->instructions.count - 1];
  copy->id = made->instructions.count - 1;
  return copy;
}

static const Opcode *as_jump(Inliner *inliner, const Opcode *call) {
  if (!inliner->jumps[call->index]) {
    Opcode *jump = opcode_copy(inliner->made->opcodes, call, TRAIT_BRANCH | TRAIT_NO_FALL_THROUGH);
    jump->traits &= ~(uint32_t)TRAIT_CALL;
    inliner->jumps[call->index] = jump;
  }
  return inliner->jumps[call->index];
}

static uint32_t copy_body(Inliner *inliner, const Body *body, IndexList *exits);

// A call cuts the block. Its last piece is the latest block, which is empty if a call ends it.
static void copy_block(Inliner *inliner, const Body *body, const Block *block) {
  for (uint32_t i = block->first; i < block->end; i++) {
    const Instruction *instruction = &body->function->instructions.items[i];
    Instruction *copy = copy_instruction(inliner, body, instruction);
    BodyList callees = bodies_of(inliner, body, instruction);
    if (!callees.count)
      continue;
    inliner->followed = true;
    copy->opcode = as_jump(inliner, instruction->opcode);
    uint32_t caller = inliner->made->blocks.count - 1;
    IndexList exits = {0};
    for (uint32_t k = 0; k < callees.count; k++)
      link_blocks(inliner, caller, copy_body(inliner, &callees.items[k], &exits));
    uint32_t rest = open_block(inliner, block->name);
    for (uint32_t k = 0; k < exits.count; k++)
      link_blocks(inliner, exits.items[k], rest);
  }
}

// Returns the copy of the entry, and adds the blocks that return to `exits`.
static uint32_t copy_body(Inliner *inliner, const Body *body, IndexList *exits) {
  const Block *blocks = body->function->blocks.items;
  uint32_t count = body->blocks.count, *heads = NEW(inliner->scratch, uint32_t, count);
  uint32_t *tails = NEW(inliner->scratch, uint32_t, count);
  inliner->stack[inliner->depth++] = body;
  for (uint32_t i = 0; i < count; i++) {
    const Block *block = &blocks[body->blocks.items[i]];
    heads[i] = open_block(inliner, block->name);
    inliner->made->blocks.items[heads[i]].address_taken =
        block->address_taken && body->link == NONE;
    copy_block(inliner, body, block);
    tails[i] = inliner->made->blocks.count - 1;
  }
  inliner->depth--;
  for (uint32_t i = 0; i < count; i++) {
    const Block *block = &blocks[body->blocks.items[i]];
    if (returns(body, block))
      APPEND(inliner->scratch, exits, tails[i]);
    for (uint32_t k = 0; !returns(body, block) && k < block->successors.count; k++)
      link_blocks(inliner, tails[i], heads[indices_find(body->blocks, block->successors.items[k])]);
  }
  return heads[indices_find(body->blocks, body->entry)];
}

static bool has_call(const Function *function) {
  for (uint32_t i = 0; function->references.count && i < function->instructions.count; i++)
    if (opcode_has(function->instructions.items[i].opcode, TRAIT_CALL))
      return true;
  return false;
}

Followed calls_follow(Arena *arena, const Function *function) {
  if (!has_call(function))
    return (Followed){function, NULL};
  Arena *scratch = arena_scratch(arena);
  Function *made = COPY(arena, Function, function, 1);
  function_clear(made);
  Inliner inliner = {arena, scratch, made, .budget = LIMIT_FOLLOWED_INSTRUCTIONS,
                     .jumps = NEW(scratch, const Opcode *, function->opcodes->list.count)};
  Body whole = {function, callees_of(&inliner, function), .link = NONE};
  for (uint32_t b = 0; b < function->blocks.count; b++)
    APPEND(scratch, &whole.blocks, b);
  copy_body(&inliner, &whole, &(IndexList){0});
  arena_destroy(scratch);
  if (!inliner.followed)
    return (Followed){function, NULL};
  function_find_loops(arena, made);
  return (Followed){made, inliner.homes.items};
}
