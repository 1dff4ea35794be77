// A dependence graph on the nodes 0 to count - 1. It knows no instructions, and never changes.
#ifndef IGLP_DAG_DAG_H
#define IGLP_DAG_DAG_H

#include "support/arena.h"

typedef enum EdgeKind { EDGE_DATA, EDGE_ANTI, EDGE_OUTPUT, EDGE_ORDER, EDGE_ARTIFICIAL } EdgeKind;

typedef struct Edge {
  uint32_t from, to;
  EdgeKind kind;
} Edge;

typedef LIST(Edge) EdgeList;

// A node's edges, in the order in which they were made; some of LLVM's rules depend on that.
typedef struct Neighbours {
  const Edge *edges;
  uint32_t count;
} Neighbours;

typedef struct Dag {
  uint32_t count;
  EdgeList edges;
  Neighbours *predecessors, *successors;
} Dag;

// A region's own edges all run from a lower node to a higher one; artificial edges need not.
Dag dag_build(Arena *arena, uint32_t count, EdgeList edges);

// A new graph with the edges of both.
Dag dag_extend(Arena *arena, const Dag *dag, EdgeList more);

// Whether `order`, which lists each node once, respects every edge.
bool dag_allows(Arena *arena, const Dag *dag, const uint32_t *order);

// The order that respects every edge and otherwise takes the lowest `rank` first, ties going to the
// lower node. NULL if the edges form a cycle.
uint32_t *dag_sort(Arena *arena, const Dag *dag, const int32_t *rank);

// 0, 1, 2 and so on.
uint32_t *order_identity(Arena *arena, uint32_t count);
// Each node's position in `order`.
int32_t *order_positions(Arena *arena, const uint32_t *order, uint32_t count);

#endif
