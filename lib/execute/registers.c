#include "execute/registers.h"

static uint64_t interpret(const Term *term, uint64_t raw) {
  raw >>= term->shift;
  raw = term->extends ? sign_extended(raw, term->width) : low_bits(raw, term->width);
  if (type_is_float(term->type)) {
    uint64_t sign = 1ULL << (term->type.bits - 1);
    raw = (term->absolute ? raw & ~sign : raw) ^ (term->negated ? sign : 0);
  } else if (term->negated) {
    raw = ~raw;
  }
  return term->type.encoding == AS_SIGNED ? sign_extended(raw, term->type.bits)
                                          : low_bits(raw, term->type.bits);
}

uint64_t term_scalar(const Registers *registers, const Term *term) {
  if (!term_is_register(term))
    return interpret(term, term->value);
  if (term->kind == TERM_VECTOR)
    return interpret(term, registers->vectors[term->cell][0]);
  const uint32_t *words = &registers->scalars[term->cell - CELL_SGPR];
  uint64_t raw = words[0] | (term->count > 1 ? (uint64_t)words[1] << 32 : 0);
  return interpret(term, term->kind == TERM_IS_ZERO ? !raw : raw);
}

void term_read(const Registers *registers, const Term *term, uint32_t count, uint64_t *values) {
  if (term->kind != TERM_VECTOR) {
    uint64_t value = term_scalar(registers, term);
    for (uint32_t lane = 0; lane < count; lane++)
      values[lane] = value;
    return;
  }
  const uint32_t *low = registers->vectors[term->cell];
  for (uint32_t lane = 0; lane < count; lane++)
    values[lane] = low[lane];
  for (uint32_t lane = 0; term->count > 1 && lane < count; lane++)
    values[lane] |= (uint64_t)registers->vectors[term->cell + 1][lane] << 32;
  bool is_plain = term->width == term->type.bits && !term->shift && !term->negated &&
                  !term->absolute && term->width >= 32 && term->type.encoding != AS_SIGNED;
  for (uint32_t lane = 0; !is_plain && lane < count; lane++)
    values[lane] = interpret(term, values[lane]);
}

static uint32_t merge(const Term *term, uint32_t old, uint64_t value) {
  uint32_t width = MINIMUM(term->width, term->type.bits);
  uint64_t field = term->extends ? sign_extended(value, width) : low_bits(value, width);
  uint64_t others = term->keeps ? old & ~(low_bits(UINT64_MAX, term->width) << term->shift) : 0;
  return (uint32_t)(others | field << term->shift);
}

void term_write(Registers *registers, const Term *term, uint64_t lanes, const uint64_t *values) {
  if (term->kind == TERM_SCALAR) {
    uint32_t *words = scalar_at(registers, term->cell);
    words[0] = merge(term, words[0], values[0]);
    if (term->count > 1)
      words[1] = (uint32_t)(values[0] >> 32);
  } else if (term->kind == TERM_VECTOR) {
    uint32_t *low = registers->vectors[term->cell];
    bool is_whole = term->width >= 32 && term->type.bits >= 32;
    FOR_EACH_LANE (lane, lanes)
      low[lane] = is_whole ? (uint32_t)values[lane] : merge(term, low[lane], values[lane]);
    FOR_EACH_LANE (lane, term->count > 1 ? lanes : 0)
      registers->vectors[term->cell + 1][lane] = (uint32_t)(values[lane] >> 32);
  }
}

const uint32_t *term_lanes(const Registers *registers, const Term *term, uint32_t word,
                           uint32_t *spare) {
  if (term->kind == TERM_VECTOR && word < term->count)
    return registers->vectors[term->cell + word];
  // A constant stands for each element of an accumulator.
  uint32_t value = term->kind == TERM_SCALAR && word < term->count
                       ? registers->scalars[term->cell - CELL_SGPR + word]
                       : (uint32_t)(term->value >> (term->type.bits == 64 ? word % 2 * 32 : 0));
  for (uint32_t lane = 0; lane < registers->lanes; lane++)
    spare[lane] = value;
  return spare;
}

static bool shift_term(const Registers *registers, Term *term, bool is_indexed) {
  uint32_t m0 = registers->scalars[CELL_M0 - CELL_SGPR];
  uint64_t cell = term->cell;
  if (term->is_relative && term_is_register(term))
    cell += m0;
  else if (is_indexed && term->kind == TERM_VECTOR)
    cell += registers->index;
  else
    return true;
  term->cell = (uint16_t)cell;
  return cell + term->count <= (term->kind == TERM_VECTOR ? CELL_SGPR : CELL_VCC);
}

const Action *action_resolve(const Registers *registers, const Action *action, Action *spare) {
  if (!verb_is_by_lane(action->verb) ||
      !(registers->indexed || action->result.is_relative || action->sources[0].is_relative))
    return action;
  *spare = *action;
  bool fits = shift_term(registers, &spare->result, registers->indexed & 8);
  for (uint32_t i = 0; i < 3; i++)
    fits &= shift_term(registers, &spare->sources[i], registers->indexed >> i & 1);
  return fits ? spare : NULL;
}
