#include "driver/assembly/fit.h"

#include "dag/effects.h"

#include <string.h>

enum { MOST_TRIED = 1 << 22 }; // instructions, over all the trials for one region

static uint32_t bytes_of(InstructionList code) {
  uint32_t bytes = 0;
  for (uint32_t i = 0; i < code.count; i++)
    bytes += code.items[i].id == NONE ? PADDING_BYTES : code.items[i].size;
  return bytes;
}

// Leaves the flow at the code's end, and returns whether the code lacks no wait state.
static bool run(Flow *flow, FlowPoint start, InstructionList code) {
  bool safe = true;
  flow_restore(flow, start);
  for (uint32_t i = 0; i < code.count; i++) {
    Hazards hazards = hazards_find(flow->hazards, &code.items[i], false);
    safe &= !hazards.padding.rule && !hazards.cautious.rule && !hazards.dependency.rule &&
            !counters_find(flow->counters, &code.items[i]).wait.counters;
    flow_observe(flow, &code.items[i], (Needs){0});
  }
  return safe;
}

// Wait `earlier`, made strong enough to do the work of wait `later` too.
typedef struct Join {
  uint32_t earlier, later;
  WaitCounts wait;
} Join;

// False if the later wait is for an operation between the two.
static bool find_join(WaitEncoding encoding, InstructionList code, uint32_t later, Join *join) {
  WaitCounts own = code.items[later].wait;
  uint32_t earlier = later - 1;
  for (; earlier != NONE && !code.items[earlier].wait.counters; earlier--) {
    uint32_t raised = effects_of(encoding, &code.items[earlier]).counters & own.counters;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
      if (raised >> counter & 1 && !own.count[counter]--)
        return false;
  }
  if (earlier == NONE || !own.counters)
    return false;
  *join = (Join){earlier, later, code.items[earlier].wait};
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    if (wait_has(own, counter))
      wait_require(&join->wait, counter, own.count[counter]);
  return true;
}

static InstructionList joined(const Padder *padder, Arena *scratch, InstructionList code,
                              Join join) {
  InstructionList result = {0}, waits = {0};
  waits_append(padder, (Needs){.wait = join.wait}, &waits);
  for (uint32_t i = 0; i < code.count; i++) {
    for (uint32_t k = 0; i == join.earlier && k < waits.count; k++)
      APPEND(scratch, &result, waits.items[k]);
    if (i != join.earlier && i != join.later)
      APPEND(scratch, &result, code.items[i]);
  }
  return result;
}

// The nearest waits go first, since a join makes the later one wait so much sooner.
static void shorten(const Padder *padder, Flow *flow, FlowPoint start, uint32_t room,
                    InstructionList *code) {
  WaitEncoding encoding = padder->machine->wait_encoding;
  uint32_t tried = 0;
  for (uint32_t reach = 1; reach < 2 * code->count; reach += 1 + reach / 2)
    for (uint32_t i = 0; i < code->count && tried < MOST_TRIED; i++) {
      Join join;
      if (!code->items[i].wait.counters || !find_join(encoding, *code, i, &join) ||
          join.later - join.earlier > reach)
        continue;
      if (bytes_of(*code) <= room)
        return;
      Arena *scratch = arena_scratch(padder->arena);
      InstructionList shorter = joined(padder, scratch, *code, join);
      tried += code->count;
      if (shorter.count < code->count && run(flow, start, shorter)) {
        for (code->count = 0; code->count < shorter.count; code->count++)
          code->items[code->count] = shorter.items[code->count];
      }
      arena_destroy(scratch);
    }
}

// A nop costs least where the next instruction would stand still anyway: a matrix instruction that
// follows another, and then a wait or a barrier. A larger number is a worse place.
static uint32_t price_before(InstructionList code, uint32_t index) {
  const Opcode *opcode = code.items[index].opcode;
  if (opcode->kind == KIND_MATRIX && index && code.items[index - 1].opcode->kind == KIND_MATRIX)
    return 0;
  if (opcode_has(opcode, TRAIT_WAIT | TRAIT_BARRIER))
    return 1;
  return opcode->kind == KIND_MATRIX ? 2 : 3;
}

static void lengthen(const Padder *padder, uint32_t nops, InstructionList *code) {
  enum { PRICES = 4 };
  uint32_t *before = NEW(padder->arena, uint32_t, code->count + 1);
  for (uint32_t price = 0; price < PRICES; price++)
    for (uint32_t i = 0; nops && i < code->count; i++)
      if (price_before(*code, i) == price) {
        before[i]++;
        nops--;
      }
  before[code->count] = nops;
  InstructionList longer = {0};
  for (uint32_t i = 0; i <= code->count; i++) {
    for (uint32_t k = 0; k < before[i]; k++)
      waits_append(padder, (Needs){.wait_states = 1}, &longer);
    if (i < code->count)
      APPEND(padder->arena, &longer, code->items[i]);
  }
  *code = longer;
}

uint32_t fit_to_room(const Padder *padder, Flow *flow, FlowPoint start, uint32_t room,
                     InstructionList *code) {
  if (bytes_of(*code) > room)
    shorten(padder, flow, start, room, code);
  if (bytes_of(*code) < room)
    lengthen(padder, (room - bytes_of(*code)) / PADDING_BYTES, code);
  run(flow, start, *code);
  return bytes_of(*code) - room;
}
