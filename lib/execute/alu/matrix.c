// Scrambles with wide operands. An element of a matrix product depends on its row of A, its column
// of B and its own C, as the real one does. So what a kernel leaves undefined in the rows that it
// does not store spoils no others.
#include "execute/alu/parts.h"

#include <string.h>

// Most of a run's time is spent here, so this has 32 bits, which the host can vectorise.
static uint32_t mix(uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x9E3779B1;
  return bits ^ bits >> 15;
}

static void digest(const Registers *registers, const Term *term, uint32_t *restrict digests) {
  Lanes spare = {0};
  for (uint32_t word = 0; word < MAXIMUM(term->count, 1U); word++) {
    const uint32_t *lanes = term_lanes(registers, term, word, spare);
    for (uint32_t lane = 0; lane < MOST_LANES; lane++)
      digests[lane] = mix(digests[lane] + lanes[lane]);
  }
}

// Gives each lane the digest of all the lanes that are a multiple of `count` away.
static void fold(uint32_t *digests, uint32_t count, uint32_t lanes) {
  for (uint32_t lane = count; lane < lanes; lane++)
    digests[lane] = mix(digests[lane] + 3 * digests[lane - count]);
  for (uint32_t lane = lanes - count; lane-- > 0;)
    digests[lane] = digests[lane + count];
}

// The row of the result that a lane holds in one of its registers.
static uint32_t row_of(const Registers *registers, const Action *action, uint32_t word,
                       uint32_t lane) {
  uint32_t rows = action->rows, group = lane >> __builtin_ctz(rows),
           bits = action->result.type.bits;
  if (registers->generation == WAITS_GFX11)
    return (registers->lanes / rows * word + group) & (rows - 1);
  if (registers->generation == WAITS_GFX12)
    return (8 * group + 4 * (group / 2) + word * 32 / bits) & (rows - 1);
  if (bits == 64)
    return (group + 4 * (word / 2)) & (rows - 1);
  return (4 * group + word % 4 + word / 4 * (256 >> __builtin_ctz(rows))) & (rows - 1);
}

// Of the sources after C, a sparse index or the first scale goes with A, and the next with B.
static void multiply(const Registers *registers, const Action *action, Lanes *restrict results) {
  Lanes rows = {0}, columns = {0}, spare;
  for (uint32_t i = 0; i < action->source_count; i++)
    if (i != 2)
      digest(registers, &action->sources[i], i == 1 || i == 4 ? columns : rows);
  uint32_t count = action->rows, lanes = registers->lanes;
  bool is_wild = registers->is_wild;
  fold(rows, count, lanes);
  fold(columns, count, lanes);
  for (uint32_t word = 0; word < action->result.count; word++) {
    const uint32_t *addends = term_lanes(registers, &action->sources[2], word, spare);
    for (uint32_t first = 0; first < lanes; first += count) {
      uint32_t row = mix(rows[row_of(registers, action, word, first)] + action->parameter);
      for (size_t lane = first; lane < first + count; lane++)
        results[word][lane] = datum(mix((row + columns[lane]) ^ addends[lane]), is_wild);
    }
    for (uint32_t lane = 0; is_wild && action->result.type.bits == 32 && lane < lanes; lane++)
      results[word][lane] = sometimes_tied(results[word][lane]);
  }
}

static void scramble_lanes(const Registers *registers, const Action *action, Lanes *results) {
  Lanes digests = {0};
  for (uint32_t i = 0; i < action->source_count; i++)
    digest(registers, &action->sources[i], digests);
  for (uint32_t word = 0; word < action->result.count; word++)
    for (uint32_t lane = 0; lane < registers->lanes; lane++)
      results[word][lane] = tame(scramble(digests[lane] + action->parameter, word));
}

void matrix_execute(Registers *registers, const Action *action) {
  Lanes results[32] = {0};
  const Term *result = &action->result;
  (action->verb == VERB_MATRIX ? multiply : scramble_lanes)(registers, action, results);
  for (uint32_t word = 0; word < result->count; word++) {
    if (result->kind != TERM_VECTOR)
      *scalar_at(registers, result->cell + word) = results[word][0];
    else if (action->verb == VERB_MATRIX) // which ignores EXEC
      memcpy(registers->vectors[result->cell + word], results[word],
             registers->lanes * sizeof(uint32_t));
    else
      FOR_EACH_LANE (lane, registers_exec(registers))
        registers->vectors[result->cell + word][lane] = results[word][lane];
  }
}
