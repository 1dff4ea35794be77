#include "machine/timing/timing.h"

#include "isa/operands.h"

// The pipe holds one instruction at a time, so only the last one matters.
typedef struct PipeState {
  const Demand *demands;
  int32_t slot;
  const Instruction *last;
  uint32_t wave; // that issued it
  int32_t start, free;
  int32_t open[SHADOW_PACKED + 1]; // the first clock for each Shadow
  int32_t open_to_others[SHADOW_PACKED + 1];
  uint32_t closed_slots;
  int32_t interlocked; // until when a reader of its result stalls
} PipeState;

static void *create(Arena *arena, const Setup *setup) {
  PipeState *state = NEW(arena, PipeState, 1);
  state->demands = setup->by_opcode;
  state->slot = setup->slot;
  return state;
}

static void reset(void *opaque) {
  PipeState *state = opaque;
  *state = (PipeState){.demands = state->demands, .slot = state->slot};
}

static void skip_closed_slots(const PipeState *state, Cost *cost) {
  int32_t slot = (cost->issue - state->start) / state->slot;
  for (; slot < 32 && state->closed_slots >> slot & 1; slot++)
    cost_delay(cost, state->start + (slot + 1) * state->slot, STALL_COEXECUTION, state->last);
}

static void peek(const void *opaque, const Instruction *instruction, Cost *cost) {
  const PipeState *state = opaque;
  const Demand *demand = demand_of(state->demands, instruction);
  if (demand->matrix) {
    cost_delay(cost, state->free, STALL_MATRIX_PIPE, state->last);
    return;
  }
  bool own = cost->wave == state->wave;
  cost_delay(cost, (own ? state->open : state->open_to_others)[demand->shadow], STALL_COEXECUTION,
             state->last);
  if (own && cost->issue < state->interlocked && demand->issue &&
      instruction_feeds(state->last, instruction))
    cost_delay(cost, state->interlocked, STALL_DEPENDENCE, state->last);
  if (state->closed_slots && demand->shadow >= SHADOW_VECTOR)
    skip_closed_slots(state, cost);
}

static void observe(void *opaque, const Instruction *instruction, const Cost *cost) {
  PipeState *state = opaque;
  const Demand *demand = demand_of(state->demands, instruction);
  const MatrixFigures *figures = demand->matrix;
  if (!figures)
    return;
  state->last = instruction;
  state->wave = cost->wave;
  state->start = cost->issue + demand->issue - state->slot;
  state->free = cost->issue + demand->pipe;
  for (Shadow shadow = SHADOW_MEMORY; shadow <= SHADOW_PACKED; shadow++) {
    int32_t closed = demand_first_slot(demand, shadow) * state->slot;
    state->open[shadow] = state->start + closed;
    // Another wave waits at most for the pipe, and then contests it with the next matrix
    // instruction.
    state->open_to_others[shadow] = MINIMUM(cost->issue + closed, state->free);
  }
  if (figures->memory_from <= 1) // only the wave's own issue was in the way
    state->open_to_others[SHADOW_MEMORY] = 0;
  state->closed_slots = figures->closed_slots;
  // The readers of an MFMA's result are held by wait states instead.
  state->interlocked = instruction->opcode->flags & FLAG_MAI ? 0 : cost->done;
}

const Observer matrix_observer = {"matrix pipe", create, reset, peek, observe};
