#include "driver/assembly/orders.h"

#include "dag/derive.h"

#include <string.h>

// A write may leave lanes as they were, so even one that nothing reads keeps its place among the
// others. SCC has no lanes.
static void order_writes(Arena *arena, const Region *region, EdgeList *edges) {
  Arena *scratch = arena_scratch(arena);
  uint32_t *unread = NEW(scratch, uint32_t, region->cell_count); // its writer, plus 1
  for (uint32_t node = 0; node < region->count; node++) {
    uint32_t linked = 0;
    FOR_EACH_CELL (cell, &region->instructions[node], OPERAND_READ)
      unread[cell] = 0; // the edges to and from the reader order it
    FOR_EACH_CELL (cell, &region->instructions[node], OPERAND_WRITE) {
      uint32_t earlier = unread[cell];
      if (earlier && earlier != linked && earlier != node + 1 && cell != CELL_SCC)
        APPEND(arena, edges, (Edge){earlier - 1, node, EDGE_OUTPUT});
      linked = earlier;
      unread[cell] = node + 1;
    }
  }
  arena_destroy(scratch);
}

// An atomic store is one access of at most 64 bits.
static bool may_set_flag(const Instruction *instruction) {
  uint32_t cells = 0;
  FOR_EACH_CELL (cell, instruction, OPERAND_READ)
    cells += cell < CELL_SGPR;
  return instruction->opcode->classes & CLASS_DS_WRITE && cells <= 3; // with its address
}

// The waves of a workgroup may share a cache that serves them in order. A release through a flag in
// LDS then needs no wait for the global accesses above it, and their order is all that shows it.
static void order_releases(Arena *arena, const Region *region, EdgeList *edges) {
  uint32_t latest[COUNTER_COUNT]; // the others on each counter come before it
  memset(latest, 0xFF, sizeof latest);
  uint32_t store = NONE; // the proof lets no LDS write pass one, however wide
  for (uint32_t node = 0; node < region->count; node++) {
    const Instruction *instruction = &region->instructions[node];
    const Opcode *opcode = instruction->opcode;
    if (opcode->classes & CLASS_VMEM_WRITE && !(opcode->flags & FLAG_SCRATCH))
      store = node;
    else if (opcode->classes & CLASS_DS_WRITE && store != NONE)
      APPEND(arena, edges, (Edge){store, node, EDGE_ORDER});
    uint32_t raised = effects_of(region->wait_encoding, instruction).counters;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
      if (instruction->opcode->kind == KIND_GLOBAL && raised >> counter & 1) {
        latest[counter] = node;
      } else if (may_set_flag(instruction) && latest[counter] != NONE) {
        APPEND(arena, edges, (Edge){latest[counter], node, EDGE_ORDER});
        latest[counter] = NONE;
      }
    }
  }
}

static bool is_translated(const Instruction *instruction) {
  return instruction->opcode->kind == KIND_GLOBAL ||
         instruction->opcode->kind == KIND_SCALAR_MEMORY;
}

const Word *orders_find_untranslated(Arena *arena, const Machine *machine,
                                     const Function *function) {
  if (machine->architecture != ARCHITECTURE_GFX1250)
    return NULL;
  Word *cells = bitset_create(arena, function->cell_count);
  for (uint32_t i = 0; i < function->instructions.count; i++)
    if (is_translated(&function->instructions.items[i]))
      FOR_EACH_CELL (cell, &function->instructions.items[i], OPERAND_READ)
        bitset_add(cells, cell);
  return cells;
}

// xcnt counts the accesses that may still read their registers. Waits and several boundaries drain
// it. Within a region, so do a barrier, and a scalar access after a vector one or the reverse. So
// these keep their order, and a write of such a register stays below all of them that it followed.
static void order_translations(Arena *arena, const Region *region, const Word *untranslated,
                               EdgeList *edges) {
  uint32_t latest = NONE;
  for (uint32_t node = 0; node < region->count; node++) {
    const Instruction *instruction = &region->instructions[node];
    bool drains = is_translated(instruction) || opcode_has(instruction->opcode, TRAIT_BARRIER);
    bool follows = drains;
    FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
      follows |= bitset_has(untranslated, cell);
    if (follows && latest != NONE)
      APPEND(arena, edges, (Edge){latest, node, EDGE_ORDER});
    latest = drains ? node : latest;
  }
}

Dag orders_derive(Arena *arena, const Stripped *stripped, const Word *untranslated) {
  const Region *region = stripped->region;
  EdgeList edges = {0};
  derive_dependences(arena, region, &edges);
  derive_wait_orders(arena, region, &edges);
  order_writes(arena, region, &edges);
  order_releases(arena, region, &edges);
  if (untranslated)
    order_translations(arena, region, untranslated, &edges);
  for (uint32_t i = 0; i < stripped->guards.count; i++)
    APPEND(arena, &edges, stripped->guards.items[i]);
  return dag_build(arena, region->count, edges);
}
