#include "dag/reach.h"

#include <string.h>

static Reach allocate(Arena *arena, uint32_t count) {
  uint32_t words = bitset_words(count);
  // An odd stride keeps a column from falling into a few cache sets.
  uint32_t stride = words | 1;
  return (Reach){count,
                 words,
                 {NEW(arena, Word, (size_t)count * stride), stride},
                 {NEW(arena, Word, (size_t)count * stride), stride},
                 bitset_create(arena, count),
                 bitset_create(arena, count)};
}

// Adds `node` and its row to `set`, which holds the row of each of its nodes already.
static void absorb(Word *set, BitMatrix matrix, uint32_t node, uint32_t words) {
  if (bitset_has(set, node))
    return;
  bitset_add(set, node);
  bitset_unite(set, matrix_row(matrix, node), words);
}

Reach reach_create(Arena *arena, const Dag *dag) {
  Reach reach = allocate(arena, dag->count);
  bool downward = true;
  for (uint32_t i = 0; i < dag->edges.count; i++)
    downward &= dag->edges.items[i].from < dag->edges.items[i].to;
  const uint32_t *order = downward ? order_identity(arena, dag->count)
                                   : dag_sort(arena, dag, NEW(arena, int32_t, dag->count));
  for (uint32_t i = 0; i < dag->count; i++) {
    uint32_t early = order[i];
    uint32_t late = order[dag->count - 1 - i];
    Neighbours above = dag->predecessors[early];
    Neighbours below = dag->successors[late];
    for (uint32_t k = 0; k < above.count; k++)
      absorb(matrix_row(reach.ancestors, early), reach.ancestors, above.edges[k].from, reach.words);
    for (uint32_t k = 0; k < below.count; k++)
      absorb(matrix_row(reach.descendants, late), reach.descendants, below.edges[k].to,
             reach.words);
  }
  return reach;
}

Reach reach_copy(Arena *arena, const Reach *reach) {
  Reach copy = allocate(arena, reach->count);
  reach_restore(&copy, reach);
  return copy;
}

void reach_restore(Reach *reach, const Reach *saved) {
  size_t bytes = sizeof(Word) * saved->count * saved->ancestors.words;
  memcpy(reach->ancestors.rows, saved->ancestors.rows, bytes);
  memcpy(reach->descendants.rows, saved->descendants.rows, bytes);
}

// Adds `columns` to each of `rows`. One of the two is mostly a word or two wide.
static void fill_block(BitMatrix matrix, const Word *rows, const Word *columns, uint32_t words) {
  uint32_t first = 0;
  uint32_t end = words;
  while (first < end && !columns[first])
    first++;
  while (first < end && !columns[end - 1])
    end--;
  for (uint32_t word = 0; first < end && word < words; word++)
    for (Word bits = rows[word]; bits; bits &= bits - 1) {
      Word *row = matrix_row(matrix, 64 * word + (uint32_t)__builtin_ctzll(bits));
      if (end - first == 1)
        row[first] |= columns[first];
      else
        bitset_unite(row + first, columns + first, end - first);
    }
}

static void join(Reach *reach) {
  fill_block(reach->descendants, reach->above, reach->below, reach->words);
  fill_block(reach->ancestors, reach->below, reach->above, reach->words);
}

static void add_edge(Reach *reach, uint32_t from, uint32_t to) {
  // Only what did not reach `to` before gains anything, and only what `from` did not reach.
  for (uint32_t i = 0; i < reach->words; i++) {
    reach->above[i] = reach_ancestors(reach, from)[i] & ~reach_ancestors(reach, to)[i];
    reach->below[i] = reach_descendants(reach, to)[i] & ~reach_descendants(reach, from)[i];
  }
  bitset_add(reach->above, from);
  bitset_add(reach->below, to);
  join(reach);
}

bool reach_add(Reach *reach, uint32_t from, uint32_t to) {
  if (reach_has(reach, from, to))
    return true;
  if (from == to || reach_has(reach, to, from))
    return false;
  // A read that joins a long pipeline gains many ancestors and has many descendants, but most of
  // those pairs are joined through its MFMA already. The implied edge to that one finds them out.
  uint32_t next = bitset_next(reach_descendants(reach, to), reach->words, 0);
  if (next != NONE && !reach_has(reach, from, next))
    add_edge(reach, from, next);
  add_edge(reach, from, to);
  return true;
}

void reach_connect(Reach *reach, const Word *from, const Word *to) {
  memset(reach->above, 0, sizeof(Word) * reach->words);
  memset(reach->below, 0, sizeof(Word) * reach->words);
  // From the bottom up, so that most nodes have come in as ancestors before their turn.
  for (uint32_t node = reach->count; node--;)
    if (bitset_has(from, node))
      absorb(reach->above, reach->ancestors, node, reach->words);
  FOR_EACH_BIT (node, to, reach->words)
    absorb(reach->below, reach->descendants, node, reach->words);
  join(reach);
}

// A node has more ancestors than any of its ancestors has, so sorting by that count is topological.
static uint32_t *sort_by_ancestors(Arena *arena, const Reach *reach) {
  int32_t *rank = NEW(arena, int32_t, reach->count);
  for (uint32_t node = 0; node < reach->count; node++)
    rank[node] = (int32_t)bitset_count(reach_ancestors(reach, node), reach->words);
  Dag unordered = dag_build(arena, reach->count, (EdgeList){0});
  return dag_sort(arena, &unordered, rank);
}

static bool has_edge(const Dag *dag, uint32_t from, uint32_t to) {
  for (uint32_t i = 0; i < dag->successors[from].count; i++)
    if (dag->successors[from].edges[i].to == to)
      return true;
  return false;
}

EdgeList reach_edges_beyond(Arena *arena, const Reach *reach, const Dag *dag) {
  Arena *scratch = arena_scratch(arena);
  const uint32_t *order = sort_by_ancestors(scratch, reach);
  Word *rest = bitset_create(scratch, reach->count);
  EdgeList edges = {0};
  for (uint32_t i = 0; i < reach->count; i++) {
    uint32_t from = order[i];
    memcpy(rest, reach_descendants(reach, from), sizeof(Word) * reach->words);
    bool any = bitset_next(rest, reach->words, 0) != NONE;
    for (uint32_t k = i + 1; any; k++) {
      uint32_t to = order[k];
      if (!bitset_has(rest, to))
        continue;
      if (!has_edge(dag, from, to))
        APPEND(arena, &edges, (Edge){from, to, EDGE_ARTIFICIAL});
      bitset_remove(rest, to);
      bitset_subtract(rest, reach_descendants(reach, to), reach->words);
      any = bitset_next(rest, reach->words, 0) != NONE;
    }
  }
  arena_destroy(scratch);
  return edges;
}
