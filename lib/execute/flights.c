#include "execute/flights.h"

#include "machine/waits/counters.h"

static bool is_in_order(Queue queue) { return queue < QUEUE_SCALAR; }

// COUNTER_COUNT stands for asynccnt.
static Counter counter_of(const Execution *execution, Queue queue) {
  static const Counter counters[] = {
      [QUEUE_LOAD] = COUNTER_LOAD,     [QUEUE_STORE] = COUNTER_STORE,
      [QUEUE_LDS] = COUNTER_LDS,       [QUEUE_ASYNC] = COUNTER_COUNT,
      [QUEUE_SCALAR] = COUNTER_SCALAR, [QUEUE_FLAT_GLOBAL] = COUNTER_LOAD,
      [QUEUE_FLAT_LDS] = COUNTER_LDS};
  bool is_shared = queue == QUEUE_SCALAR && execution->machine->wait_encoding != WAITS_GFX12;
  return is_shared ? COUNTER_LDS : counters[queue];
}

Flight flight_issue(const Execution *execution, Wave *wave, const Action *action, bool in_lds) {
  const Opcode *opcode = action->instruction->opcode;
  uint32_t counters = wait_counters_raised(execution->machine->wait_encoding, opcode,
                                           action->result.kind != TERM_NONE);
  if (!counters && !action->access.is_async)
    return (Flight){action->instruction, QUEUE_STORE, 0};
  // After CDNA, a flat access takes its turn on both of its counters.
  if (opcode_is_flat(opcode) && execution->machine->wait_encoding != WAITS_GFX9) {
    Queue global = counters >> COUNTER_LOAD & 1 ? QUEUE_LOAD : QUEUE_STORE;
    Queue own = in_lds ? QUEUE_LDS : global;
    wave->progress.issued[in_lds ? global : QUEUE_LDS]++;
    return (Flight){action->instruction, own, ++wave->progress.issued[own]};
  }
  Queue queue = action->access.is_async        ? QUEUE_ASYNC
                : opcode->kind == KIND_LDS     ? QUEUE_LDS
                : opcode->kind != KIND_GLOBAL  ? QUEUE_SCALAR
                : opcode_is_flat(opcode)       ? (in_lds ? QUEUE_FLAT_LDS : QUEUE_FLAT_GLOBAL)
                : counters >> COUNTER_LOAD & 1 ? QUEUE_LOAD
                                               : QUEUE_STORE;
  return (Flight){action->instruction, queue, ++wave->progress.issued[queue]};
}

void flights_wait(const Execution *execution, Wave *wave, const Action *action) {
  Progress *progress = &wave->progress;
  const Instruction *wait = action->instruction;
  for (Queue queue = 0; queue < QUEUE_COUNT; queue++) {
    Counter counter = counter_of(execution, queue);
    uint32_t count = wait->opcode->operation == OP_WAIT_IDLE ? 0
                     : counter == COUNTER_COUNT              ? action->parameter - 1
                     : wait_has(wait->wait, counter)         ? wait->wait.count[counter]
                                                             : NONE;
    if ((!count || is_in_order(queue)) && count < progress->issued[queue] - progress->landed[queue])
      progress->landed[queue] = progress->issued[queue] - count;
  }
}

const char *flight_wait_needed(const Execution *execution, const Progress *progress,
                               Flight flight) {
  static const char *const split[] = {"load", "store", "ds", "km", "async"};
  WaitEncoding encoding = execution->machine->wait_encoding;
  Counter counter = counter_of(execution, flight.queue);
  uint32_t count = is_in_order(flight.queue) ? progress->issued[flight.queue] - flight.number : 0;
  count = MINIMUM(count, counter_weakest(encoding, counter % COUNTER_COUNT));
  if (encoding == WAITS_GFX12)
    return arena_format(execution->arena, "s_wait_%scnt %u", split[counter], count);
  return arena_format(execution->arena, "s_waitcnt %s(%u)",
                      counter == COUNTER_LDS ? "lgkmcnt" : "vmcnt", count);
}

static uint32_t bits_of(const Term *term, bool is_result) {
  return term->width >= 32 || (is_result && !term->keeps)
             ? UINT32_MAX
             : (uint32_t)(low_bits(UINT64_MAX, term->width) << term->shift);
}

static bool is_awaited(const Wave *wave, const Term *term, uint32_t word, uint64_t lanes,
                       bool is_result) {
  const Arrival *arrival = &wave->arrivals[term->cell + word];
  return !flight_has_landed(&wave->progress, arrival->flight) &&
         arrival->bits & bits_of(term, is_result) &&
         (term->kind != TERM_VECTOR || arrival->lanes & lanes);
}

static void report(Execution *execution, const Wave *wave, const Action *action, uint32_t cell,
                   bool is_result) {
  Flight flight = wave->arrivals[cell].flight;
  Finding *finding =
      execution_find(execution, FINDING_LATE, action->instruction, flight.instruction);
  if (!finding)
    return;
  Arena *arena = execution->arena;
  Operand operand = {.cell = cell, .count = 1, .file = (uint8_t)cell_file(cell)};
  finding->message =
      arena_format(arena, "wave %u %s %s, whose load no wait has forced", wave->number,
                   is_result ? "overwrites" : "reads", operand_describe(arena, &operand));
  finding->mend = arena_format(arena, "put `%s` before it",
                               flight_wait_needed(execution, &wave->progress, flight));
}

static void check_term(Execution *execution, const Wave *wave, const Action *action,
                       const Term *term, uint64_t lanes, bool is_result) {
  for (uint32_t word = 0; term_is_register(term) && word < term->count; word++)
    if (is_awaited(wave, term, word, lanes, is_result))
      report(execution, wave, action, term->cell + word, is_result);
}

void flights_check(Execution *execution, Wave *wave, const Action *action) {
  bool is_access = verb_is_access(action->verb);
  bool stays_in_lanes = is_access || (verb_is_by_lane(action->verb) && !action->dpp.shuffle);
  uint64_t lanes = stays_in_lanes ? registers_exec(&wave->registers) : UINT64_MAX;
  for (; action; action = action->twin) {
    for (uint32_t i = 0; i < action->source_count; i++)
      check_term(execution, wave, action, &action->sources[i], lanes, false);
    if (!is_access && action->instruction->opcode->kind != KIND_LDS)
      check_term(execution, wave, action, &action->result, lanes, true);
    check_term(execution, wave, action, &action->flag, lanes, true);
  }
}

void flights_expect(Execution *execution, Wave *wave, const Action *action, Flight flight) {
  const Term *result = &action->result;
  uint64_t lanes = registers_exec(&wave->registers);
  for (uint32_t word = 0; term_is_register(result) && word < result->count; word++) {
    Arrival *arrival = &wave->arrivals[result->cell + word];
    bool follows = arrival->flight.queue == flight.queue && is_in_order(flight.queue);
    if (!follows && is_awaited(wave, result, word, lanes, true))
      report(execution, wave, action, result->cell + word, true);
    Arrival next = {flight, lanes, bits_of(result, true)};
    if (follows && !flight_has_landed(&wave->progress, arrival->flight)) {
      next.lanes |= arrival->lanes;
      next.bits |= arrival->bits;
    }
    *arrival = next;
  }
}
