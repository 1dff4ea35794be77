// What holds one wave back beyond the latencies of its results.
#include "machine/cu/observers.h"

typedef struct Written {
  int32_t issue;
  const Instruction *writer; // NULL unless an ALU wrote the cell
} Written;

typedef struct Interlocks {
  const InterlockFigures *figures;
  int32_t longest, settled;
  Written *cells;
} Interlocks;

static void *create_interlocks(Arena *arena, const Setup *setup) {
  const InterlockFigures *figures = &gpu_figures(setup->machine)->interlocks;
  uint32_t longest = MAXIMUM(figures->vector_to_memory,
                             MAXIMUM(figures->vector_to_scalar, figures->scalar_to_memory));
  Interlocks state = {figures, (int32_t)longest, 0, NEW(arena, Written, setup->cell_count)};
  return COPY(arena, Interlocks, &state, 1);
}

static bool is_vector(Kind kind) { return kind == KIND_VECTOR || kind == KIND_TRANSCENDENTAL; }

static void peek_interlocks(const void *opaque, const Instruction *instruction, Cost *cost) {
  const Interlocks *state = opaque;
  Kind kind = instruction->opcode->kind;
  if (cost->issue >= state->settled ||
      (kind != KIND_SCALAR && kind != KIND_LDS && kind != KIND_GLOBAL))
    return;
  FOR_EACH_CELL (cell, instruction, OPERAND_READ) {
    Written written = state->cells[cell];
    if (written.writer)
      cost_delay(cost,
                 written.issue +
                     demand_interlock(state->figures, written.writer->opcode->kind, kind),
                 STALL_DEPENDENCE, written.writer);
  }
}

static void observe_interlocks(void *opaque, const Instruction *instruction, const Cost *cost) {
  Interlocks *state = opaque;
  Kind kind = instruction->opcode->kind;
  if (!state->longest || (kind != KIND_SCALAR && !is_vector(kind)))
    return;
  state->settled = cost->issue + state->longest;
  FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
    state->cells[cell] = (Written){cost->issue, instruction};
}

const Observer interlock_observer = {"interlocks", create_interlocks, NULL, peek_interlocks,
                                     observe_interlocks};

// The buffer is refilled at about the rate at which long instructions empty it, so only a wave that
// has issued nothing else for a whole line finds the next line missing.
typedef struct Fetch {
  uint32_t line_bytes;
  int32_t slot;
  uint32_t run_bytes; // of the long instructions that it has issued back to back
  int32_t ready;
} Fetch;

enum { SHORT_INSTRUCTION_BYTES = 4 };

static void *create_fetch(Arena *arena, const Setup *setup) {
  Fetch state = {gpu_figures(setup->machine)->fetch_bytes, setup->slot, 0, 0};
  return COPY(arena, Fetch, &state, 1);
}

static void peek_fetch(const void *opaque, const Instruction *instruction, Cost *cost) {
  const Fetch *state = opaque;
  if (state->line_bytes && state->run_bytes >= state->line_bytes &&
      instruction->offset % state->line_bytes + instruction->size > state->line_bytes)
    cost_delay(cost, state->ready + state->slot, STALL_FETCH, NULL);
}

static void observe_fetch(void *opaque, const Instruction *instruction, const Cost *cost) {
  Fetch *state = opaque;
  bool paused = cost->issue > state->ready && cost->stall != STALL_FETCH;
  state->run_bytes =
      instruction->size <= SHORT_INSTRUCTION_BYTES
          ? 0
          : (paused ? 0 : MINIMUM(state->run_bytes, state->line_bytes)) + instruction->size;
  state->ready = cost->ready;
}

const Observer fetch_observer = {"fetch", create_fetch, NULL, peek_fetch, observe_fetch};
