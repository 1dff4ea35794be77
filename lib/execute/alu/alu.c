#include "execute/alu/alu.h"

#include "execute/alu/parts.h"

// Moves and selections pass a float's bits on as they are.
static bool computes_floats(const Action *action) {
  return action->verb >= VERB_CONVERT ||
         (type_is_float(action->sources[0].type) && action->verb != VERB_MOVE &&
          action->verb != VERB_SELECT && action->verb != VERB_SCRAMBLE);
}

typedef struct Computed {
  uint64_t lanes, flags;
  Values results;
} Computed;

static void compute(const Registers *registers, const Action *action, Computed *computed) {
  Operands operands;
  uint32_t count = operands.count = action->is_scalar ? 1 : registers->lanes;
  term_read(registers, &action->sources[0], count, operands.a);
  term_read(registers, &action->sources[1], count, operands.b);
  term_read(registers, &action->sources[2], count, operands.c);
  computed->lanes = action->is_scalar ? 1 : registers_exec(registers);
  if (action->dpp.shuffle)
    computed->lanes &=
        lanes_shuffle(registers, action->dpp, action->dpp.shuffles_b ? operands.b : operands.a);
  uint64_t flags = 0;
  if (computes_floats(action))
    floats_compute(action, &operands, computed->results);
  else
    flags = integers_compute(action, &operands, computed->results);
  if (registers->is_wild && computes_floats(action))
    wild_compute(action, &operands, computed->results);
  uint32_t bits = action->result.type.bits ? action->result.type.bits : 64;
  if (action->flagging == FLAGS_NONZERO) {
    flags = 0;
    for (uint32_t lane = 0; lane < count; lane++)
      flags |= (uint64_t)(low_bits(computed->results[lane], bits) != 0) << lane;
  } else if (action->flagging == FLAGS_FIRST) {
    flags = computed->results[0] != operands.b[0];
  }
  computed->flags = action->flagging ? flags & computed->lanes : 0;
}

static void commit(Registers *registers, const Action *action, const Computed *computed) {
  term_write(registers, &action->result, computed->lanes, computed->results);
  term_write(registers, &action->flag, 1, &computed->flags);
}

void alu_execute(Registers *registers, const Action *action) {
  if (action->verb == VERB_INDEX) {
    registers->index = (uint8_t)term_scalar(registers, &action->sources[0]);
    registers->indexed = (uint32_t)action->sources[1].value;
  } else if (action->verb == VERB_MATRIX || action->verb == VERB_SCRAMBLE_WIDE) {
    matrix_execute(registers, action);
  } else if (!verb_is_by_lane(action->verb)) {
    lanes_execute(registers, action);
  } else {
    Computed first, second;
    compute(registers, action, &first);
    if (action->twin) {
      compute(registers, action->twin, &second);
      commit(registers, action->twin, &second);
    }
    commit(registers, action, &first);
  }
}

uint64_t alu_atomic(const Action *action, uint64_t old, uint64_t data, uint64_t compared) {
  Type type = action->sources[AT_DATA].type;
  if (action->then == VERB_MOVE || action->then == VERB_SELECT)
    return action->then == VERB_MOVE || old == compared ? data : old;
  Action step = {.verb = action->then, .parameter = action->parameter, .result.type = type};
  step.sources[0].type = step.sources[1].type = type;
  uint64_t whole = 0;
  for (uint32_t shift = 0; shift < 64 && shift < 8U * action->access.bytes; shift += type.bits) {
    Operands operands;
    operands.count = 1;
    uint64_t (*extend)(uint64_t, uint32_t) = type.encoding == AS_SIGNED ? sign_extended : low_bits;
    operands.a[0] = extend(old >> shift, type.bits);
    operands.b[0] = extend(data >> shift, type.bits);
    operands.c[0] = 0;
    uint64_t result;
    if (computes_floats(&step))
      floats_compute(&step, &operands, &result);
    else
      integers_compute(&step, &operands, &result);
    whole |= low_bits(result, type.bits) << shift;
  }
  return whole;
}
