// Finds loops by Havlak's method: a block is a header if a descendant in a depth-first search
// jumps back to it, and inner loops are collapsed into their headers before outer ones are sought.
// A side entrance, as irreducible flow has, is left out of the loop.
#include "program/function.h"

typedef struct Node {
  uint32_t entered, left; // when the search reached and finished the block; 0 until then
  uint32_t next_successor;
  uint32_t collapsed_into; // union-find; itself while no loop holds it
  uint32_t outer_header;   // of the innermost loop that holds it and that it does not head
  uint32_t size;           // blocks in the loop that it heads, or 1
  uint32_t *next_place;    // for the next block of that loop
  bool is_header;
} Node;

typedef struct Finder {
  Arena *scratch;
  Function *function;
  Node *nodes;
  IndexList preorder, postorder, stack;
  uint32_t clock;
} Finder;

static void link_predecessors(Arena *arena, Function *function) {
  Block *blocks = function->blocks.items;
  for (uint32_t b = 0; b < function->blocks.count; b++)
    blocks[b].predecessors = (IndexList){0};
  for (uint32_t b = 0; b < function->blocks.count; b++)
    for (uint32_t i = 0; i < blocks[b].successors.count; i++)
      APPEND(arena, &blocks[blocks[b].successors.items[i]].predecessors, b);
}

static void enter(Finder *finder, uint32_t block) {
  if (finder->nodes[block].entered)
    return;
  finder->nodes[block] =
      (Node){.entered = ++finder->clock, .collapsed_into = block, .outer_header = NONE, .size = 1};
  APPEND(finder->scratch, &finder->preorder, block);
  APPEND(finder->scratch, &finder->stack, block);
}

static void search_from(Finder *finder, uint32_t root) {
  enter(finder, root);
  while (finder->stack.count) {
    uint32_t block = finder->stack.items[finder->stack.count - 1];
    Node *node = &finder->nodes[block];
    const IndexList *successors = &finder->function->blocks.items[block].successors;
    if (node->next_successor < successors->count) {
      enter(finder, successors->items[node->next_successor++]);
    } else {
      node->left = ++finder->clock;
      APPEND(finder->scratch, &finder->postorder, block);
      finder->stack.count--;
    }
  }
}

static uint32_t representative(Node *nodes, uint32_t block) {
  while (nodes[block].collapsed_into != block)
    block = nodes[block].collapsed_into = nodes[nodes[block].collapsed_into].collapsed_into;
  return block;
}

// Walks backwards from the header through its descendants.
static void collapse_loop(Finder *finder, uint32_t header) {
  Node *nodes = finder->nodes, *head = &nodes[header];
  APPEND(finder->scratch, &finder->stack, header);
  while (finder->stack.count) {
    const Block *block =
        &finder->function->blocks.items[finder->stack.items[--finder->stack.count]];
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
      uint32_t member = representative(nodes, block->predecessors.items[i]);
      if (nodes[member].entered < head->entered || nodes[member].left > head->left)
        continue;
      head->is_header = true;
      if (member == header)
        continue;
      nodes[member].collapsed_into = nodes[member].outer_header = header;
      head->size += nodes[member].size;
      APPEND(finder->scratch, &finder->stack, member);
    }
  }
}

// All loops' block lists are slices of one array, so deep nesting costs no more than shallow.
static void list_loops(Arena *arena, Finder *finder) {
  Function *function = finder->function;
  Block *blocks = function->blocks.items;
  function->loops.count = 0;
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    blocks[b].loop = finder->nodes[b].is_header ? function->loops.count : NONE;
    if (finder->nodes[b].is_header)
      APPEND(arena, &function->loops, (Loop){.header = b, .innermost = true});
  }
  uint32_t *outside = NEW(arena, uint32_t, function->blocks.count);
  for (uint32_t i = finder->postorder.count; i-- > 0;) {
    uint32_t b = finder->postorder.items[i], outer = finder->nodes[b].outer_header;
    Node *node = &finder->nodes[b];
    uint32_t **cursor = outer == NONE ? &outside : &finder->nodes[outer].next_place;
    uint32_t *place = *cursor;
    *cursor += node->size;
    *place = b;
    node->next_place = place + 1;
    if (node->is_header)
      function->loops.items[blocks[b].loop].blocks = (IndexList){place, node->size, node->size};
    if (outer != NONE && node->is_header)
      function->loops.items[blocks[outer].loop].innermost = false;
    else if (outer != NONE)
      blocks[b].loop = blocks[outer].loop;
  }
}

void function_find_loops(Arena *arena, Function *function) {
  link_predecessors(arena, function);
  Finder finder = {.scratch = arena_scratch(arena), .function = function};
  finder.nodes = NEW(finder.scratch, Node, function->blocks.count);
  for (uint32_t b = 0; b < function->blocks.count; b++)
    search_from(&finder, b);
  for (uint32_t i = finder.preorder.count; i-- > 0;)
    collapse_loop(&finder, finder.preorder.items[i]);
  list_loops(arena, &finder);
  arena_destroy(finder.scratch);
}

bool loop_has_block(const Loop *loop, uint32_t block) {
  for (uint32_t i = 0; i < loop->blocks.count; i++)
    if (loop->blocks.items[i] == block)
      return true;
  return false;
}

static uint32_t loop_matrix_count(const Function *function, const Loop *loop) {
  uint32_t count = 0;
  for (uint32_t b = 0; b < loop->blocks.count; b++) {
    const Block *block = &function->blocks.items[loop->blocks.items[b]];
    for (uint32_t i = block->first; i < block->end; i++)
      count += function->instructions.items[i].opcode->kind == KIND_MATRIX;
  }
  return count;
}

uint32_t function_hot_loop(const Function *function) {
  uint32_t hottest = NONE, most = 0;
  for (uint32_t i = 0; i < function->loops.count; i++) {
    const Loop *loop = &function->loops.items[i];
    uint32_t count = loop->innermost ? loop_matrix_count(function, loop) : 0;
    if (count > most) {
      hottest = i;
      most = count;
    }
  }
  return hottest;
}
