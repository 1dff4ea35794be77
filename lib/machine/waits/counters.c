// The wait-counter observer. Operations on a counter are numbered as they issue, and each cell
// keeps the number of the last load into it. Numbers only grow, so a reset just retires them all.
#include "machine/waits/counters.h"

#include "isa/operands.h"
#include "support/text.h"

enum {
  HORIZON = 64, // further back than any wait can count
  GROUP_CELLS = 4,
  // A cache write-back is taken to load this cell, and every global store to read it.
  CELL_WRITE_BACK = CELL_OTHER + 1,
};

typedef struct CounterFacts {
  uint8_t raises[2];           // sets of counters, without and with a result
  uint8_t steps;               // how many operations it issues
  uint8_t disorders;           // the counters on which it may overtake earlier operations
  bool waits_last;             // inline assembly whose wait follows its accesses
  bool follows_loads;          // its result lands after those of earlier loads on COUNTER_LOAD
  bool drains;                 // LLVM puts a full wait in front of it
  bool empties;                // nothing is outstanding behind it
  bool writes_back, publishes; // rule C8: a cache write-back, and a store that others may see
  bool ends_barrier;
} CounterFacts;

typedef struct Queue {
  uint32_t issued, retired;
  uint32_t overtaker; // the latest operation that may complete out of order
  uint32_t last_load; // the latest with a result
  uint32_t weakest;
  uint32_t *number; // by cell
  const Instruction **load;
} Queue;

struct CounterState {
  Queue queues[COUNTER_COUNT];
  CounterFacts *facts;
  uint8_t *loaders; // by group of cells; most operands are passed over by this alone
  uint32_t cell_count;
};

typedef struct PendingCell {
  const Instruction *load;
  uint32_t cell;
  uint32_t age; // 0 for the latest operation
} PendingCell;

typedef struct QueueSnapshot {
  LIST(PendingCell) cells;
  bool busy, overtaker;
} QueueSnapshot;

struct CounterSnapshot {
  QueueSnapshot queues[COUNTER_COUNT];
};

uint32_t counter_weakest(WaitEncoding encoding, Counter counter) {
  if (counter == COUNTER_LDS && encoding == WAITS_GFX9)
    return 14;
  return counter == COUNTER_SCALAR ? 30 : 62;
}

static CounterFacts learn_opcode(const Machine *machine, const Opcode *opcode) {
  WaitEncoding encoding = machine->wait_encoding;
  const Opcode *principal = opcode_principal(opcode);
  CounterFacts facts = {.raises = {(uint8_t)wait_counters_raised(encoding, opcode, false),
                                   (uint8_t)wait_counters_raised(encoding, opcode, true)},
                        .steps = opcode->parts.count == 0};
  for (uint32_t i = 0; i < opcode->parts.count; i++) {
    const Opcode *part = opcode->parts.items[i];
    bool raises = wait_counters_raised(encoding, part, true) != 0;
    facts.steps += raises && facts.steps < HORIZON;
    facts.waits_last = !raises && (facts.waits_last || opcode_has(part, TRAIT_WAIT));
  }
  // On CDNA a flat access leaves at once the counter of the memory that it does not reach.
  bool flat = principal->kind == KIND_GLOBAL && facts.raises[true] >> COUNTER_LDS & 1;
  if ((principal->kind != KIND_LDS && principal->kind != KIND_GLOBAL) ||
      (flat && encoding == WAITS_GFX9))
    facts.disorders = facts.raises[true];
  facts.follows_loads = facts.raises[true] == 1 << COUNTER_LOAD && encoding != WAITS_GFX12 &&
                        !(opcode->flags & FLAG_IMAGE);
  facts.drains = opcode_has(opcode, TRAIT_CALL) || (opcode_has(opcode, TRAIT_BARRIER) &&
                                                    machine->architecture == ARCHITECTURE_GFX908);
  // A function waits for everything when it is entered, and for its own loads before it returns.
  facts.empties = opcode_has(opcode, TRAIT_CALL) || opcode->operation == OP_WAIT_IDLE;
  facts.writes_back = principal->kind == KIND_GLOBAL && principal->properties & PROPERTY_WRITE_BACK;
  facts.publishes = principal->kind == KIND_GLOBAL && facts.raises[true] &&
                    principal->properties & (PROPERTY_STORE | PROPERTY_ATOMIC) &&
                    !(principal->flags & FLAG_SCRATCH);
  facts.ends_barrier = opcode->operation == OP_BARRIER_WAIT;
  return facts;
}

static void reset(void *opaque) {
  CounterState *state = opaque;
  for (Queue *queue = state->queues; queue < state->queues + COUNTER_COUNT; queue++) {
    if (queue->issued > UINT32_MAX / 2) {
      memset(queue->number, 0, state->cell_count * sizeof(*queue->number));
      queue->issued = queue->overtaker = queue->last_load = 0;
    }
    // The gap leaves room for the operations that counters_absorb puts back.
    queue->issued += HORIZON;
    queue->retired = queue->issued;
  }
}

static void *create(Arena *arena, const Setup *setup) {
  const Machine *machine = setup->machine;
  const OpcodeTable *opcodes = setup->opcodes;
  uint32_t cell_count = setup->cell_count;
  CounterState *state = NEW(arena, CounterState, 1);
  state->cell_count = cell_count;
  state->loaders = NEW(arena, uint8_t, cell_count / GROUP_CELLS + 1);
  state->facts = NEW(arena, CounterFacts, opcodes->list.count);
  for (uint32_t i = 0; i < opcodes->list.count; i++)
    state->facts[i] = learn_opcode(machine, opcodes->list.items[i]);
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    state->queues[counter] = (Queue){.weakest = counter_weakest(machine->wait_encoding, counter),
                                     .number = NEW(arena, uint32_t, cell_count),
                                     .load = NEW(arena, const Instruction *, cell_count)};
  reset(state);
  return state;
}

static bool is_unordered(const Queue *queue) { return queue->overtaker > queue->retired; }

bool counters_unordered(const CounterState *state, Counter counter) {
  return is_unordered(&state->queues[counter]);
}

// Loads that return in order may overwrite one another, and merge into one another's halves.
static bool lands_in_order(const Instruction *instruction, const Operand *operand) {
  if (operand->cell == CELL_WRITE_BACK)
    return false;
  uint32_t index = (uint32_t)(operand - instruction->operands);
  if (!(operand->flags & OPERAND_READ))
    return true;
  if (!(instruction->opcode->flags & FLAG_TIED_SOURCE_NOT_READ))
    return false;
  for (uint32_t i = index + 1; i < instruction->operand_count; i++)
    if (instruction->operands[i].count && instruction->operands[i].file <= FILE_EITHER)
      return index == 0;
  return operand->cell == instruction_result(instruction)->cell;
}

// LDS accesses keep their order, so one may overwrite the result of another. LLVM waits all the
// same.
static bool overwrites_in_lds_order(const Instruction *load, const Instruction *instruction,
                                    const Operand *operand) {
  return !(operand->flags & OPERAND_READ) && load->opcode->kind == KIND_LDS &&
         instruction->opcode->kind == KIND_LDS && !instruction->opcode->parts.count &&
         !instruction_reaches_gds(load) && !instruction_reaches_gds(instruction);
}

// Raises `wait` to what an operand needs of one counter.
static void await_operand(const CounterState *state, Counter counter,
                          const Instruction *instruction, const Operand *operand, WaitCounts *wait,
                          PendingLoads *reasons) {
  const Queue *queue = &state->queues[counter];
  uint32_t latest = operand->cell;
  for (uint32_t cell = latest + 1; cell < operand->cell + operand->count; cell++)
    latest = queue->number[cell] > queue->number[latest] ? cell : latest;
  if (queue->number[latest] <= queue->retired)
    return;
  bool unordered = is_unordered(queue);
  if (counter == COUNTER_LOAD && state->facts[instruction->opcode->index].follows_loads &&
      lands_in_order(instruction, operand))
    return;
  uint32_t count = unordered ? 0 : MINIMUM(queue->issued - queue->number[latest], queue->weakest);
  if (reasons && (!wait_has(*wait, counter) || count < wait->count[counter])) {
    reasons->load[counter] = queue->load[latest];
    reasons->unordered |= (uint32_t)unordered << counter;
  }
  // The hardware holds back an operation that would overflow its counter. LLVM does not count on
  // it.
  if (reasons && !unordered && queue->issued - queue->number[latest] > queue->weakest)
    reasons->crowded_out |= 1U << counter;
  else if (reasons && !overwrites_in_lds_order(queue->load[latest], instruction, operand))
    reasons->backed |= 1U << counter;
  wait_require(wait, counter, count);
}

// The counters that have ever loaded one of the operand's cells, and maybe a few more.
static uint32_t loaders_of(const CounterState *state, const Operand *operand) {
  uint32_t counters = 0;
  for (uint32_t group = operand->cell / GROUP_CELLS;
       group * GROUP_CELLS < operand->cell + operand->count; group++)
    counters |= state->loaders[group];
  return counters;
}

// The compiler adds implicit vector operands to an access only to keep a whole tuple alive.
static bool is_accessed(const Instruction *instruction, const Operand *operand) {
  const Opcode *opcode = instruction->opcode;
  return operand->count && !(operand->flags & OPERAND_IMPLICIT && operand->file <= FILE_EITHER &&
                             opcode->flags & (FLAG_VMEM | FLAG_DS) && !opcode->parts.count);
}

static void find(const CounterState *state, const Instruction *instruction, WaitCounts *wait,
                 PendingLoads *reasons) {
  if (instruction->opcode->kind == KIND_NONE)
    return;
  for (const Operand *operand = instruction->operands;
       operand - instruction->operands < instruction->operand_count; operand++) {
    uint32_t left = operand->count ? loaders_of(state, operand) : 0;
    for (; left && is_accessed(instruction, operand); left &= left - 1)
      await_operand(state, (Counter)__builtin_ctz(left), instruction, operand, wait, reasons);
  }
  static const Operand write_back = {.cell = CELL_WRITE_BACK, .count = 1, .file = FILE_SPECIAL};
  if (state->facts[instruction->opcode->index].publishes)
    for (uint32_t left = loaders_of(state, &write_back); left; left &= left - 1)
      await_operand(state, (Counter)__builtin_ctz(left), instruction, &write_back, wait, reasons);
}

PendingLoads counters_find(const CounterState *state, const Instruction *instruction) {
  PendingLoads pending = {0};
  find(state, instruction, &pending.wait, &pending);
  return pending;
}

static void peek(const void *opaque, const Instruction *instruction, Cost *cost) {
  const CounterState *state = opaque;
  find(state, instruction, &cost->needs.wait, NULL);
  bool drains = state->facts[instruction->opcode->index].drains;
  if (!drains && !opcode_has(instruction->opcode, TRAIT_FENCE))
    return;
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    const Queue *queue = &state->queues[counter];
    uint32_t count = drains ? 0 : instruction->wait.count[counter];
    if ((drains || wait_has(instruction->wait, counter)) && queue->issued - queue->retired > count)
      wait_require(&cost->needs.wait, counter, count);
  }
}

void counters_supply(CounterState *state, WaitCounts wait) {
  for (Counter counter = 0; wait.counters >> counter; counter++) {
    Queue *queue = &state->queues[counter];
    if (wait_has(wait, counter) && !(wait.count[counter] && is_unordered(queue)))
      queue->retired =
          MAXIMUM(queue->retired, queue->issued - MINIMUM(wait.count[counter], HORIZON));
  }
}

static void mark_cell(CounterState *state, Counter counter, uint32_t cell, uint32_t number,
                      const Instruction *load) {
  Queue *queue = &state->queues[counter];
  queue->number[cell] = number;
  queue->load[cell] = load;
  queue->last_load = MAXIMUM(queue->last_load, number);
  state->loaders[cell / GROUP_CELLS] |= (uint8_t)(1 << counter);
}

// Inline assembly may also write SCC or M0, and that is no result of its vector accesses.
static bool is_result(const Instruction *instruction, const Operand *operand) {
  if (!(operand->flags & OPERAND_WRITE) || !is_accessed(instruction, operand))
    return false;
  const Opcode *opcode = instruction->opcode;
  if (!opcode->parts.count || operand->file <= FILE_EITHER)
    return true;
  return operand->file == FILE_SGPR && opcode->flags & FLAG_SMRD;
}

static bool returns_result(const Instruction *instruction) {
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    if (is_result(instruction, &instruction->operands[i]))
      return true;
  return false;
}

static void mark_results(CounterState *state, Counter counter, const Instruction *instruction) {
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    for (uint32_t k = 0; k < operand->count && is_result(instruction, operand); k++)
      mark_cell(state, counter, operand->cell + k, state->queues[counter].issued, instruction);
  }
}

static void issue(CounterState *state, const CounterFacts *facts, const Instruction *instruction) {
  bool has_result = returns_result(instruction);
  uint32_t disorders = instruction_reaches_gds(instruction) ? 1U << COUNTER_LDS : facts->disorders;
  uint32_t raised = facts->raises[has_result];
  for (Counter counter = 0; raised >> counter; counter++) {
    Queue *queue = &state->queues[counter];
    if (!(raised >> counter & 1))
      continue;
    queue->issued += facts->steps;
    queue->overtaker = disorders >> counter & 1 ? queue->issued : queue->overtaker;
    if (has_result)
      mark_results(state, counter, instruction);
    if (facts->writes_back)
      mark_cell(state, counter, CELL_WRITE_BACK, queue->issued, instruction);
  }
}

// Once a barrier is complete, s_barrier_signal_isfirst on that barrier has set SCC.
static void end_barrier(CounterState *state, const Instruction *wait) {
  Queue *queue = &state->queues[COUNTER_SCALAR];
  const Instruction *signal = queue->load[CELL_SCC];
  if (queue->number[CELL_SCC] > queue->retired &&
      signal->opcode->operation == OP_BARRIER_SIGNAL_IS_FIRST &&
      (uint16_t)instruction_immediate(signal) == (uint16_t)instruction_immediate(wait))
    queue->number[CELL_SCC] = 0;
}

static void observe(void *opaque, const Instruction *instruction, const Cost *cost) {
  CounterState *state = opaque;
  const CounterFacts *facts = &state->facts[instruction->opcode->index];
  counters_supply(state, cost->needs.wait);
  if (!facts->waits_last)
    counters_supply(state, instruction->wait);
  if (facts->ends_barrier)
    end_barrier(state, instruction);
  if (facts->empties)
    counters_supply(state, (WaitCounts){.counters = (1 << COUNTER_COUNT) - 1});
  if (facts->raises[true])
    issue(state, facts, instruction);
  if (facts->waits_last)
    counters_supply(state, instruction->wait);
}

const Observer wait_counter_observer = {"wait counters", create, reset, peek, observe};

const CounterSnapshot *counters_save(Arena *arena, const CounterState *state) {
  CounterSnapshot *snapshot = NEW(arena, CounterSnapshot, 1);
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    const Queue *queue = &state->queues[counter];
    QueueSnapshot *saved = &snapshot->queues[counter];
    saved->busy = queue->issued > queue->retired;
    saved->overtaker = is_unordered(queue);
    for (uint32_t cell = 0; queue->last_load > queue->retired && cell < state->cell_count; cell++)
      if (queue->number[cell] > queue->retired)
        APPEND(arena, &saved->cells,
               (PendingCell){queue->load[cell], cell,
                             MINIMUM(queue->issued - queue->number[cell], HORIZON - 1)});
  }
  return snapshot;
}

// How many operations are outstanding is not kept: it would take a loop many rounds to settle.
static bool absorb_queue(CounterState *state, Counter counter, const QueueSnapshot *saved) {
  Queue *queue = &state->queues[counter];
  if (!saved->busy)
    return false;
  bool changed = queue->retired == queue->issued || (saved->overtaker && !is_unordered(queue));
  queue->retired = queue->issued - HORIZON;
  queue->overtaker = saved->overtaker ? queue->issued : queue->overtaker;
  for (uint32_t i = 0; i < saved->cells.count; i++) {
    PendingCell pending = saved->cells.items[i];
    uint32_t number = queue->issued - pending.age;
    if (number <= queue->number[pending.cell])
      continue;
    mark_cell(state, counter, pending.cell, number, pending.load);
    changed = true;
  }
  return changed;
}

bool counters_absorb(CounterState *state, const CounterSnapshot *snapshot) {
  bool changed = false;
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    changed |= absorb_queue(state, counter, &snapshot->queues[counter]);
  return changed;
}
