#include "schedule/list.h"

#include "schedule/heuristics.h"

typedef struct Offer {
  uint32_t node;
  int32_t issue;
  int64_t price;
} Offer;

typedef struct Scheduler {
  Timer *timer;
  const View *view;
  Frontier *frontier;
  const int32_t *deadline;
  Penalties penalties;
  int32_t *earliest; // as far as is known without asking the model
  int32_t now;
  int32_t shadow_start;     // when the wave was free after the latest matrix instruction
  Offer offers[KIND_COUNT]; // the best candidate for each unit
} Scheduler;

static int64_t price_at(const Scheduler *scheduler, uint32_t node, int32_t issue) {
  return scheduler->deadline[node] +
         (int64_t)scheduler->penalties.stall * MAXIMUM(0, issue - scheduler->now);
}

// Makes an offer for each unit in `open`. Returns the units that deserve another look.
static uint32_t look(Scheduler *scheduler, uint32_t open) {
  const Instruction *instructions = scheduler->view->region->instructions;
  Frontier *frontier = scheduler->frontier;
  Offer found[KIND_COUNT];
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    found[kind] = (Offer){NONE, 0, scheduler->offers[kind].price};
  for (uint32_t i = 0; i < frontier->ready_count; i++) {
    uint32_t node = frontier->ready[i];
    Kind kind = instructions[node].opcode->kind;
    int64_t price = price_at(scheduler, node, scheduler->earliest[node]);
    if (open >> kind & 1 && price < found[kind].price && frontier_allows(frontier, node))
      found[kind] = (Offer){node, 0, price};
  }
  uint32_t again = 0;
  for (Kind kind = 0; kind < KIND_COUNT; kind++) {
    uint32_t node = found[kind].node;
    if (node == NONE)
      continue;
    Prospect cost = timer_peek(scheduler->timer, node);
    // Else any other work would always seem to be ready a slot sooner, and starve the pipe.
    cost.issue -= kind == KIND_MATRIX ? cost.wait_slot : 0;
    int64_t price = price_at(scheduler, node, cost.issue);
    if (price < scheduler->offers[kind].price)
      scheduler->offers[kind] = (Offer){node, cost.issue, price};
    // A busy unit holds up all its instructions alike. Any other cause is this node's own.
    if (!cost.unit_busy && price > found[kind].price) {
      scheduler->earliest[node] = cost.issue;
      again |= 1U << kind;
    }
  }
  return again;
}

// The idle time of the matrix pipe that issuing straight after a matrix instruction would avoid.
static int32_t matrix_idle(const Scheduler *scheduler, const Offer *offer) {
  const Offer *matrix = &scheduler->offers[KIND_MATRIX];
  if (matrix->node == NONE || offer == matrix)
    return 0;
  int32_t overrun = offer->issue + scheduler->view->timing[offer->node].issue - matrix->issue;
  return MAXIMUM(0, MINIMUM(overrun, offer->issue - scheduler->shadow_start));
}

static uint32_t pick(Scheduler *scheduler) {
  if (scheduler->frontier->ready_count == 1)
    return scheduler->frontier->ready[0];
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    scheduler->offers[kind] = (Offer){NONE, 0, INT64_MAX};
  for (uint32_t open = ~0U, looks = 0; open && looks < heuristics.looks; looks++)
    open = look(scheduler, open);
  Offer best = {NONE, 0, INT64_MAX};
  for (Kind kind = 0; kind < KIND_COUNT; kind++) {
    const Offer *offer = &scheduler->offers[kind];
    if (offer->node == NONE)
      continue;
    int64_t price =
        offer->price + (int64_t)scheduler->penalties.matrix_idle * matrix_idle(scheduler, offer);
    if (price < best.price)
      best = (Offer){offer->node, offer->issue, price};
  }
  return best.node;
}

const uint32_t *list_schedule(Arena *arena, Timer *timer, Pace pace, Frontier *frontier,
                              const int32_t *deadline, Penalties penalties) {
  const View *view = &timer->views[pace];
  timer_start(timer, pace);
  Scheduler scheduler = {.timer = timer,
                         .view = view,
                         .frontier = frontier,
                         .deadline = deadline,
                         .penalties = penalties,
                         .earliest = NEW(arena, int32_t, view->region->count),
                         .now = timer_clock(timer)};
  while (frontier->ready_count) {
    uint32_t node = pick(&scheduler);
    const Instruction *instruction = &view->region->instructions[node];
    int32_t issue = timer_issue(timer, node).issue;
    scheduler.now = timer_clock(timer);
    if (instruction->opcode->kind == KIND_MATRIX)
      scheduler.shadow_start = scheduler.now;
    const Neighbours *successors = &view->region->dag.successors[node];
    for (uint32_t i = 0; i < successors->count; i++) {
      int32_t *earliest = &scheduler.earliest[successors->edges[i].to];
      *earliest = MAXIMUM(*earliest, issue + view->distance[node][i]);
    }
    frontier_take(frontier, node);
  }
  return frontier->order;
}
