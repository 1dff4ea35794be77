// Floating-point arithmetic, rounded to nearest and with denormals. It is done on doubles, in which
// a sum, a product, a quotient or a root of narrower floats rounds as it would in their own type.
#include "execute/alu/parts.h"

#include <math.h>
#include <string.h>

static int fraction_bits(Type type) {
  return type.bits == 64 ? 52 : type.bits == 32 ? 23 : type.encoding == AS_BFLOAT ? 7 : 10;
}

static int bias_of(Type type) {
  return type.bits == 64 ? 1023 : type.bits == 32 || type.encoding == AS_BFLOAT ? 127 : 15;
}

static uint64_t infinity_of(Type type) {
  return (uint64_t)(2 * bias_of(type) + 1) << fraction_bits(type);
}

static double value_of(uint64_t bits, Type type) {
  if (!type_is_float(type))
    return type.encoding == AS_SIGNED ? (double)(int64_t)bits : (double)bits;
  if (type.bits == 64) {
    double wide;
    memcpy(&wide, &bits, sizeof(wide));
    return wide;
  }
  if (type.bits == 32 || type.encoding == AS_BFLOAT) {
    uint32_t word = (uint32_t)bits << (32 - type.bits);
    float single;
    memcpy(&single, &word, sizeof(single));
    return single;
  }
  uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                : exponent     ? (1024 + fraction) * 0x1p-25 * (1U << exponent)
                               : fraction * 0x1p-24;
  return bits & 0x8000 ? -size : size;
}

// A carry out of the fraction raises the exponent, as it should.
static uint64_t narrow_bits(double value, Type type, bool truncates) {
  int fraction = fraction_bits(type), bias = bias_of(type), exponent = 0;
  uint64_t size = infinity_of(type);
  if (isfinite(value)) {
    frexp(value, &exponent);
    exponent = value == 0 ? 1 - bias : MAXIMUM(exponent - 1, 1 - bias);
    double units = ldexp(fabs(value), fraction - exponent);
    size = MINIMUM(size - truncates, ((uint64_t)(exponent + bias - 1) << fraction) +
                                         (uint64_t)(truncates ? units : rint(units)));
  }
  return (signbit(value) ? 0x8000 : 0) | size;
}

static uint64_t integer_bits(double value, Type type) {
  double limit = ldexp(1, type.bits - (type.encoding == AS_SIGNED));
  value = isnan(value) ? 0 : fmin(fmax(value, type.encoding == AS_SIGNED ? -limit : 0), limit - 1);
  return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static uint64_t bits_of(double value, Type type, bool truncates) {
  if (!type_is_float(type))
    return integer_bits(value, type);
  if (type.bits == 16)
    return narrow_bits(value, type, truncates);
  uint64_t wide;
  uint32_t word;
  float single = (float)value;
  memcpy(&wide, &value, sizeof(wide));
  memcpy(&word, &single, sizeof(word));
  return type.bits == 64 ? wide : word;
}

// -0 counts as less than 0, so that the order of the sources does not matter.
static double least(double a, double b) {
  return a == b && signbit(a) ? a : a == b ? b : fmin(a, b);
}

static double most(double a, double b) { return -least(-a, -b); }

// The bit of v_cmp_class's mask that stands for the value.
static uint32_t class_of(uint64_t bits, Type type) {
  uint64_t size = low_bits(bits, type.bits - 1U), infinity = infinity_of(type);
  if (size > infinity)
    return size >> (fraction_bits(type) - 1) & 1;
  uint32_t rank = size == infinity ? 3 : size >> fraction_bits(type) ? 2 : size != 0;
  return bits >> (type.bits - 1) ? 5 - rank : 6 + rank;
}

static double fused(const Action *action, double a, double b, double c) {
  bool is_single = action->result.type.bits == 32 || action->sources[0].type.bits == 32 ||
                   action->sources[1].type.bits == 32 || action->sources[2].type.bits == 32;
  return is_single ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

// clang-format off
static double apply(Verb verb, const Action *action, double a, double b, double c) {
  switch (verb) {
  case VERB_ADD:                return a + b;
  case VERB_SUBTRACT:           return a - b;
  case VERB_MULTIPLY:           return a * b;
  case VERB_MINIMUM:            return least(a, b);
  case VERB_MAXIMUM:            return most(a, b);
  case VERB_MEDIAN:             return most(least(a, b), least(most(a, b), c));
  case VERB_FUSED_MULTIPLY_ADD: return fused(action, a, b, c);
  case VERB_RECIPROCAL:         return 1 / a;
  case VERB_ROOT:               return sqrt(a);
  case VERB_RECIPROCAL_ROOT:    return 1 / sqrt(a);
  case VERB_EXPONENTIAL:        return exp2(a);
  case VERB_LOGARITHM:          return log2(a);
  case VERB_TRUNCATE:           return trunc(a);
  case VERB_FLOOR:              return floor(a);
  case VERB_CEILING:            return ceil(a);
  case VERB_ROUND:              return rint(a);
  case VERB_FRACTION:           return a - floor(a);
  case VERB_SCALE:              return ldexp(a, (int)b);
  case VERB_DIVISION_FIXUP:     return isfinite(a) && a != 0 ? a : c / b;
  default:                      return a;
  }
}
// clang-format on

// A NaN carries a hash of what made it, so that a difference still shows behind it. The hash is
// blind to the sources' order and signs, which a compiler may change.
static uint64_t telling_nan(const Action *action, const uint64_t *sources) {
  Type type = action->result.type;
  uint64_t hash = 0;
  for (uint32_t i = 0; i < action->source_count; i++)
    hash += scramble(0, low_bits(sources[i], action->sources[i].type.bits - 1U));
  uint32_t quiet = (uint32_t)fraction_bits(type) - 1;
  return infinity_of(type) | 1ULL << quiet | low_bits(hash, quiet);
}

static uint64_t compute_lane(const Action *action, const uint64_t *sources) {
  if (action->verb == VERB_CLASSIFY)
    return sources[1] >> class_of(sources[0], action->sources[0].type) & 1;
  double a = value_of(sources[0], action->sources[0].type);
  double b = value_of(sources[1], action->sources[1].type);
  double c = value_of(sources[2], action->sources[2].type);
  if (action->verb == VERB_COMPARE)
    return (action->parameter & (a < b    ? WHEN_LESS
                                 : a > b  ? WHEN_GREATER
                                 : a == b ? WHEN_EQUAL
                                          : WHEN_UNORDERED)) != 0;
  Type type = action->result.type;
  double result = apply(action->verb, action, a, b, c);
  if (action->then)
    result = apply(action->then, action, value_of(bits_of(result, type, false), type), c, 0);
  if (action->exponent)
    result = ldexp(result, action->exponent);
  if (action->clamps && type_is_float(type))
    result = fmin(fmax(result, 0), 1);
  return isnan(result) && type_is_float(type) ? telling_nan(action, sources)
                                              : bits_of(result, type, action->truncates);
}

void floats_compute(const Action *action, const Operands *operands, uint64_t *results) {
  for (uint32_t lane = 0; lane < operands->count; lane++)
    results[lane] = compute_lane(
        action, (const uint64_t[]){operands->a[lane], operands->b[lane], operands->c[lane]});
}
