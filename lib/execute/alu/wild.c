// Float arithmetic on wild data. A result is a scramble of the sources, and is the same for the
// forms between which a compiler chooses: packed or not, with a and b in either order, and with a
// sign on either factor. What does not round, such as a maximum, stays exact.
#include "execute/alu/parts.h"

static uint64_t sign_of(Type type) { return 1ULL << (type.bits - 1); }

static bool is_wild(uint64_t value, Type type) {
  return type_is_float(type) && (value >> (type.bits - 4) & 7) == 7;
}

static bool is_exact(Verb verb) {
  return verb == VERB_MINIMUM || verb == VERB_MAXIMUM || verb == VERB_MEDIAN ||
         verb == VERB_COMPARE || verb == VERB_CLASSIFY;
}

static uint64_t symmetric(uint64_t a, uint64_t b) { return scramble(MINIMUM(a, b), MAXIMUM(a, b)); }

static uint64_t hash_of(const Action *action, uint64_t a, uint64_t b, uint64_t c) {
  uint64_t sign_a = sign_of(action->sources[0].type);
  uint64_t sign_b = action->source_count > 1 ? sign_of(action->sources[1].type) : 0;
  uint64_t product = symmetric(a & ~sign_a, b & ~sign_b) + (!(a & sign_a) != !(b & sign_b));
  switch (action->verb) {
  case VERB_ADD:
  case VERB_SUBTRACT:
    return symmetric(a, action->verb == VERB_ADD ? b : b ^ sign_b);
  case VERB_MULTIPLY:
  case VERB_FUSED_MULTIPLY_ADD:
    return scramble(product + action->verb, c);
  default:
    return scramble(scramble(scramble(action->verb, a), b), c);
  }
}

void wild_compute(const Action *action, const Operands *operands, uint64_t *results) {
  const Term *sources = action->sources;
  Type type = action->result.type;
  uint64_t salt = (uint64_t)(uint8_t)action->exponent << 24 | action->clamps << 17 |
                  action->truncates << 16 | type.encoding << 8 | type.bits;
  for (uint32_t lane = 0; !is_exact(action->verb) && lane < operands->count; lane++) {
    uint64_t a = operands->a[lane], b = operands->b[lane], c = operands->c[lane];
    if (!is_wild(a, sources[0].type) && !is_wild(b, sources[1].type) &&
        !is_wild(c, sources[2].type))
      continue;
    uint64_t hash = scramble(hash_of(action, a, b, c), salt);
    results[lane] = !type_is_float(type) ? hash
                    : type.bits == 32    ? sometimes_tied(wild(hash))
                                         : wild(hash) | (uint64_t)wild(hash >> 32) << 32;
  }
}
