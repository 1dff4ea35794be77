#include "machine/bounds/graph.h"

#include "dag/effects.h"
#include "isa/operands.h"
#include "machine/timing/distance.h"

#include <string.h>

static const Instruction *instruction_at(const BoundGraph *graph, uint32_t node) {
  return graph->sequence[bound_graph_place(graph, node)];
}

static uint32_t counters_at(const BoundGraph *graph, uint32_t node) {
  const Instruction *instruction = instruction_at(graph, node);
  return demand_counters(model_demand(graph->model, instruction), instruction);
}

static uint32_t paths_of(const Demand *demand) {
  return (demand->lds.count ? PATH_LDS : 0) | (demand->global.count ? PATH_GLOBAL : 0);
}

// Each path serves its accesses in order, so those before one on the same path are complete too.
static void find_closing_waits(BoundGraph *graph) {
  for (uint32_t node = 0; node < graph->count; node++) {
    const Demand *demand = model_demand(graph->model, graph->sequence[node]);
    uint32_t retired = graph->sequence[node]->wait.counters, own = paths_of(demand);
    bool stalls = retired & counters_at(graph, node) && (own == PATH_LDS || own == PATH_GLOBAL);
    graph->has_closing_waits |= demand->waits_last;
    for (uint32_t paths = 0; demand->waits_last && paths < PATH_SETS; paths++)
      graph->unawaited[paths] |= stalls && paths == own ? 0 : retired;
  }
}

// Whether every wait that retires the node stalls until it is complete.
static bool is_awaited(const BoundGraph *graph, uint32_t node) {
  uint32_t paths = paths_of(model_demand(graph->model, instruction_at(graph, node)));
  return !(counters_at(graph, node) & graph->unawaited[paths]);
}

static bool precedes(const BoundGraph *graph, uint32_t a, uint32_t b) {
  if ((a > graph->count) != (b > graph->count))
    return a < b;
  return bitset_has(matrix_row(graph->ancestors, bound_graph_place(graph, b)),
                    bound_graph_place(graph, a));
}

// `reaches` says that the consumer reads what the producer wrote, with no other write in between.
// Waits and wait states guard a register's last writer alone. And nothing but wait states guards an
// MFMA's result, however long that takes.
static Arc dependence_arc(const BoundGraph *graph, uint32_t from, uint32_t to, bool reaches) {
  const Instruction *producer = instruction_at(graph, from), *consumer = instruction_at(graph, to);
  bool awaited = is_awaited(graph, from);
  Delays delays = {.wait_states = reaches || !instruction_feeds(producer, consumer),
                   .own_wait = awaited,
                   .result = reaches && awaited && !(producer->opcode->flags & FLAG_MAI),
                   .wait_slot = !graph->has_closing_waits,
                   .free_wait_states = graph->idle_copies};
  Arc arc = {from, distance_with(graph->model, producer, consumer, delays), NEVER};
  int32_t latency = model_timing(graph->model, producer).latency;
  if (counters_at(graph, from) && arc.distance >= latency && delays.result)
    arc.after_done =
        MINIMUM(arc.distance - latency, delays.wait_slot ? model_setup(graph->model)->slot : 0);
  return arc;
}

// For each cell, the node that has written it last, or NONE.
static uint32_t *create_writers(Arena *arena, const BoundGraph *graph) {
  uint32_t cell_count = 0;
  for (uint32_t node = 0; node < graph->count; node++)
    FOR_EACH_CELL (cell, graph->sequence[node], OPERAND_READ | OPERAND_WRITE)
      cell_count = MAXIMUM(cell_count, cell + 1);
  uint32_t *writers = NEW(arena, uint32_t, cell_count);
  memset(writers, 0xFF, cell_count * sizeof *writers);
  return writers;
}

static bool reads_from(const Instruction *consumer, const uint32_t *writers, uint32_t producer) {
  FOR_EACH_CELL (cell, consumer, OPERAND_READ)
    if (writers[cell] == producer)
      return true;
  return false;
}

static void add_dependences(Arena *arena, BoundGraph *graph, const Dag *dag, uint32_t *writers) {
  for (uint32_t node = 0; node < graph->count; node++) {
    Word *ancestors = matrix_row(graph->ancestors, node);
    for (uint32_t i = 0; i < dag->predecessors[node].count; i++) {
      uint32_t from = dag->predecessors[node].edges[i].from;
      if (from > node) // an artificial edge; without it the bound is only weaker
        continue;
      bitset_unite(ancestors, matrix_row(graph->ancestors, from), bitset_words(from));
      bitset_add(ancestors, from);
      APPEND(arena, &graph->arcs[node],
             dependence_arc(graph, from, node, reads_from(graph->sequence[node], writers, from)));
    }
    FOR_EACH_CELL (cell, graph->sequence[node], OPERAND_WRITE)
      writers[cell] = node;
  }
}

// A trip ends when its last instruction has issued, and other code when that is complete.
static void add_end(Arena *arena, BoundGraph *graph, bool loop) {
  for (uint32_t node = 0; node < graph->count; node++) {
    Timing timing = model_timing(graph->model, graph->sequence[node]);
    APPEND(arena, &graph->arcs[graph->count],
           loop ? (Arc){node, timing.issue, NEVER} : (Arc){node, timing.latency, 0});
  }
}

static void add_second_trip(Arena *arena, BoundGraph *graph) {
  uint32_t shift = graph->count + 1;
  for (uint32_t node = 0; node < shift; node++) {
    ArcList *arcs = &graph->arcs[node + shift];
    APPEND(arena, arcs, (Arc){graph->count, 0, NEVER});
    for (uint32_t i = 0; i < graph->arcs[node].count; i++) {
      APPEND(arena, arcs, graph->arcs[node].items[i]);
      arcs->items[arcs->count - 1].from += shift;
    }
  }
}

// From the last writer of each cell to those that read it in the next trip before it is written.
static void add_carried_values(Arena *arena, BoundGraph *graph, uint32_t *writers) {
  for (uint32_t node = graph->count + 1; node + 1 < graph->node_count; node++) {
    ArcList *arcs = &graph->arcs[node];
    FOR_EACH_CELL (cell, instruction_at(graph, node), OPERAND_READ)
      if (writers[cell] != NONE && writers[cell] != arcs->items[arcs->count - 1].from)
        APPEND(arena, arcs, dependence_arc(graph, writers[cell], node, true));
    FOR_EACH_CELL (cell, instruction_at(graph, node), OPERAND_WRITE)
      writers[cell] = NONE;
  }
}

// Whether at least `wanted` of the accesses from `pending.items[at]` on must come between that one
// and the wait.
static bool is_followed(const BoundGraph *graph, IndexList pending, uint32_t at, uint32_t wait,
                        uint32_t wanted) {
  for (uint32_t i = at + 1; wanted && i < pending.count; i++)
    wanted -= precedes(graph, pending.items[at], pending.items[i]) &&
              precedes(graph, pending.items[i], wait);
  return !wanted;
}

// Adds arcs from the accesses that the wait retires in every order, and drops those from `pending`.
static void add_retirements(Arena *arena, BoundGraph *graph, IndexList *pending, uint32_t wait,
                            uint32_t allowed) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < pending->count; i++) {
    uint32_t access = pending->items[i];
    if (precedes(graph, access, wait) && is_followed(graph, *pending, i, wait, allowed))
      APPEND(arena, &graph->arcs[wait],
             (Arc){access, model_timing(graph->model, instruction_at(graph, access)).latency, 0});
    else
      pending->items[kept++] = access;
  }
  pending->count = kept;
}

static void add_waits(Arena *arena, BoundGraph *graph, Counter counter) {
  IndexList pending = {0};
  for (uint32_t node = 0; node < graph->node_count; node++) {
    if (bound_graph_place(graph, node) == graph->count)
      continue;
    const Instruction *instruction = instruction_at(graph, node);
    if (model_demand(graph->model, instruction)->waits_first &&
        wait_has(instruction->wait, counter))
      add_retirements(arena, graph, &pending, node, instruction->wait.count[counter]);
    if (counters_at(graph, node) >> counter & 1 && is_awaited(graph, node))
      APPEND(arena, &pending, node);
  }
}

BoundGraph bound_graph_build(Arena *arena, const Model *model, const Instruction *const *sequence,
                             const Dag *dag, bool loop) {
  BoundGraph graph = {.model = model,
                      .sequence = sequence,
                      .count = dag->count,
                      .node_count = (dag->count + 1) * (loop ? 2 : 1),
                      .ancestors = matrix_create(arena, dag->count)};
  graph.arcs = NEW(arena, ArcList, graph.node_count);
  find_closing_waits(&graph);
  for (uint32_t node = 0; node < graph.count; node++) {
    const Demand *demand = model_demand(model, sequence[node]);
    graph.idle_copies += demand->issue && !demand_issue(demand, sequence[node]);
  }
  uint32_t *writers = create_writers(arena, &graph);
  add_dependences(arena, &graph, dag, writers);
  add_end(arena, &graph, loop);
  if (loop) {
    add_second_trip(arena, &graph);
    add_carried_values(arena, &graph, writers);
  }
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    add_waits(arena, &graph, counter);
  return graph;
}
