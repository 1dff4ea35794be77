// Integer arithmetic. Values have 64 bits here, and the result's type cuts them down.
#include "execute/alu/parts.h"

static bool is_less(uint64_t a, uint64_t b, bool is_signed) {
  return is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t least(uint64_t a, uint64_t b, bool is_signed) {
  return is_less(a, b, is_signed) ? a : b;
}

static uint64_t most(uint64_t a, uint64_t b, bool is_signed) {
  return is_less(a, b, is_signed) ? b : a;
}

static uint64_t shifted_right(uint64_t value, uint64_t by, bool is_signed) {
  return is_signed ? sign_extended(value >> by, 64 - (uint32_t)by) : value >> by;
}

static uint64_t field_of(uint64_t value, uint64_t from, uint64_t width, bool is_signed) {
  return (is_signed ? sign_extended : low_bits)(shifted_right(value, from, is_signed),
                                                (uint32_t)MINIMUM(width, 64));
}

static uint64_t reversed(uint64_t value, uint32_t bits) {
  uint64_t result = 0;
  for (uint32_t bit = 0; bit < bits; bit++)
    result = result << 1 | (value >> bit & 1);
  return result;
}

static uint64_t leading_zeros(uint64_t value, Type type) {
  value = type.encoding == AS_SIGNED && (int64_t)value < 0 ? ~value : value;
  return value ? (uint64_t)__builtin_clzll(value) - (64 - type.bits) : UINT64_MAX;
}

// Selectors 8 to 11 copy the sign of an odd byte; 12 gives zeros, and all above it ones.
static uint64_t permuted_bytes(uint64_t bytes, uint64_t selectors) {
  uint64_t result = 0;
  for (uint32_t shift = 0; shift < 32; shift += 8) {
    uint64_t selector = selectors >> shift & 0xFF;
    uint64_t byte = selector < 8    ? bytes >> 8 * selector
                    : selector < 12 ? 0 - (bytes >> (16 * (selector - 8) + 15) & 1)
                                    : 0 - (uint64_t)(selector > 12);
    result |= (byte & 0xFF) << shift;
  }
  return result;
}

static uint64_t by_truth_table(uint32_t table, uint64_t a, uint64_t b, uint64_t c) {
  uint64_t result = 0;
  for (uint32_t row = 0; row < 8; row++)
    if (table >> row & 1)
      result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

static uint32_t relation_of(uint64_t a, uint64_t b, bool is_signed) {
  return a == b ? WHEN_EQUAL : is_less(a, b, is_signed) ? WHEN_LESS : WHEN_GREATER;
}

static uint64_t distance(uint64_t a, uint64_t b, Type type) {
  uint64_t difference = type.encoding == AS_SIGNED ? sign_extended(a - b, type.bits) : a - b;
  return (int64_t)difference < 0 ? 0 - difference : difference;
}

static uint64_t scrambled(uint32_t salt, uint64_t a, uint64_t b, uint64_t c) {
  uint64_t hash = scramble(scramble(scramble(salt, a), b), c);
  return tame(hash) | (uint64_t)tame(hash >> 32) << 32;
}

// One loop for each verb, so that the choice is made once for all lanes.
#define EACH(expression)                                                                           \
  for (uint32_t lane = 0; lane < count; lane++) {                                                  \
    uint64_t a = as[lane], b = bs[lane], c = cs[lane];                                             \
    (void)b, (void)c;                                                                              \
    results[lane] = (expression);                                                                  \
  }                                                                                                \
  break

// clang-format off
static void apply(Verb verb, const Action *action, Type type, uint32_t count, const uint64_t *as,
                  const uint64_t *bs, const uint64_t *cs, uint64_t *results) {
  bool is_signed = type.encoding == AS_SIGNED;
  uint64_t top = type.bits - 1U, carries = action->carries;
  uint32_t parameter = action->parameter;
  switch (verb) {
  case VERB_AND:            EACH(a & b);
  case VERB_OR:             EACH(a | b);
  case VERB_XOR:            EACH(a ^ b);
  case VERB_ADD:            EACH(a + b + (c >> lane & carries));
  case VERB_SUBTRACT:       EACH(a - b - (c >> lane & carries));
  case VERB_MULTIPLY:       EACH(a * b);
  case VERB_MULTIPLY_HIGH:  EACH(a * b >> 32);
  case VERB_SHIFT_LEFT:     EACH(a << (b & top));
  case VERB_SHIFT_RIGHT:    EACH(shifted_right(a, b & top, is_signed));
  case VERB_MINIMUM:        EACH(least(a, b, is_signed));
  case VERB_MAXIMUM:        EACH(most(a, b, is_signed));
  case VERB_MEDIAN:         EACH(most(least(a, b, is_signed),
                                      least(most(a, b, is_signed), c, is_signed), is_signed));
  case VERB_DISTANCE:       EACH(distance(a, b, type));
  case VERB_EXTRACT:        EACH(field_of(a, b & top, c & top, is_signed));
  case VERB_EXTRACT_PACKED: EACH(field_of(a, b & top, b >> 16 & 127, is_signed));
  case VERB_INSERT:         EACH((a & b) | (~a & c));
  case VERB_MASK:           EACH(((1ULL << (a & top)) - 1) << (b & top));
  case VERB_REVERSE:        EACH(reversed(a, type.bits));
  case VERB_COUNT_ONES:     EACH((uint64_t)__builtin_popcountll(a) + b);
  case VERB_LOWEST_ONE:     EACH((uint64_t)(__builtin_ffsll((long long)a) - 1));
  case VERB_LEADING_ZEROS:  EACH(leading_zeros(a, type));
  case VERB_ALIGN_BITS:     EACH((a << 32 | b) >> (c & 31));
  case VERB_ALIGN_BYTES:    EACH((a << 32 | b) >> 8 * (c & 3));
  case VERB_PERMUTE_BYTES:  EACH(permuted_bytes(a << 32 | b, c));
  case VERB_TRUTH_TABLE:    EACH(by_truth_table(parameter, a, b, c));
  case VERB_SET_BIT:        EACH(a | 1ULL << (b & top));
  case VERB_CLEAR_BIT:      EACH(a & ~(1ULL << (b & top)));
  case VERB_TEST_BIT:       EACH(a >> (b & top) & 1);
  case VERB_LANES_BELOW:    EACH((uint64_t)__builtin_popcountll(low_bits(a << parameter, lane)) + b);
  case VERB_COMPARE:        EACH((relation_of(a, b, is_signed) & parameter) != 0);
  case VERB_SELECT:         EACH(c >> lane & 1 ? b : a);
  case VERB_SCRAMBLE:       EACH(scrambled(parameter, a, b, c));
  default:                  EACH(a);
  }
}
// clang-format on

// Returns the lanes whose results do not fit their type, and with `clamps` brings them into it.
static uint64_t overflows(const Action *action, const Operands *operands, uint64_t *results) {
  Type type = action->result.type;
  bool is_signed = type.encoding == AS_SIGNED;
  uint64_t lanes = 0, greatest = low_bits(UINT64_MAX, type.bits - is_signed);
  for (uint32_t lane = 0; lane < operands->count; lane++) {
    uint64_t result = results[lane];
    bool below = (int64_t)result < 0 && (is_signed || action->verb == VERB_SUBTRACT);
    bool fits = type.bits == 64
                    ? is_signed || !action->then || result >= operands->c[lane]
                    : result == (is_signed ? sign_extended : low_bits)(result, type.bits);
    lanes |= (uint64_t)!fits << lane;
    if (!fits && action->clamps)
      results[lane] = !below ? greatest : is_signed ? ~greatest : 0;
  }
  return lanes;
}

uint64_t integers_compute(const Action *action, const Operands *operands, uint64_t *results) {
  uint32_t count = operands->count;
  apply(action->verb, action, action->sources[0].type, count, operands->a, operands->b, operands->c,
        results);
  if (action->then)
    apply(action->then, action, action->result.type, count, results, operands->c, operands->c,
          results);
  for (uint32_t lane = 0; action->inverts && lane < count; lane++)
    results[lane] = ~results[lane];
  bool saturates = action->clamps && action->verb >= VERB_ADD && action->verb <= VERB_MULTIPLY;
  return action->flagging == FLAGS_CARRY || saturates ? overflows(action, operands, results) : 0;
}
