// Which nodes reach which, as two bit matrices. Edges added here leave the graph as it is.
#ifndef IGLP_DAG_REACH_H
#define IGLP_DAG_REACH_H

#include "dag/dag.h"
#include "support/bitset.h"

// A node is in neither of its own rows.
typedef struct Reach {
  uint32_t count, words;
  BitMatrix ancestors, descendants;
  Word *above, *below; // working space
} Reach;

// The graph must have no cycle.
Reach reach_create(Arena *arena, const Dag *dag);

Reach reach_copy(Arena *arena, const Reach *reach);
// Takes back all that was added since `saved` was copied.
void reach_restore(Reach *reach, const Reach *saved);

static inline const Word *reach_ancestors(const Reach *reach, uint32_t node) {
  return matrix_row(reach->ancestors, node);
}
static inline const Word *reach_descendants(const Reach *reach, uint32_t node) {
  return matrix_row(reach->descendants, node);
}
static inline bool reach_has(const Reach *reach, uint32_t from, uint32_t to) {
  return bitset_has(reach_descendants(reach, from), to);
}

// Adds an edge, unless it would close a cycle. Returns whether `from` now reaches `to`.
bool reach_add(Reach *reach, uint32_t from, uint32_t to);

// Adds an edge from each node of `from` to each of `to`, none of which may close a cycle.
void reach_connect(Reach *reach, const Word *from, const Word *to);

// The fewest artificial edges that give `dag` this reachability, which must include its own.
EdgeList reach_edges_beyond(Arena *arena, const Reach *reach, const Dag *dag);

#endif
