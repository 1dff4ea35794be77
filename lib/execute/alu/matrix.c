// Scrambles with wide operands. An element of a matrix product depends on its row of A, its column
// of B and its own C, as the real one does. So what a kernel leaves undefined in the rows that it
// does not store spoils no others.
#include "execute/alu/parts.h"

#include <string.h>

// Adds each lane's words to the digest of its row or column.
static void digest(const Registers *registers, const Term *term, uint32_t count,
                   uint64_t *digests) {
  Lanes spare;
  for (uint32_t word = 0; word < MAXIMUM(term->count, 1U); word++) {
    const uint32_t *lanes = term_lanes(registers, term, word, spare);
    for (uint32_t lane = 0; lane < registers->lanes; lane++)
      digests[lane & (count - 1)] = scramble(digests[lane & (count - 1)], lanes[lane]);
  }
}

// The row of the result that a lane holds in one of its registers.
static uint32_t row_of(const Registers *registers, const Action *action, uint32_t word,
                       uint32_t lane) {
  uint32_t rows = action->rows, group = lane / rows, bits = action->result.type.bits;
  if (registers->generation == WAITS_GFX11)
    return (registers->lanes / rows * word + group) % rows;
  if (registers->generation == WAITS_GFX12)
    return (8 * group + 4 * (group / 2) + word * 32 / bits) % rows;
  if (bits == 64)
    return (group + 4 * (word / 2)) % rows;
  return (4 * group + word % 4 + word / 4 * (256 / rows)) % rows;
}

// Of the sources after C, a sparse index or the first scale goes with A, and the next with B.
static void multiply(const Registers *registers, const Action *action, Lanes *results) {
  uint64_t digests[2][32] = {0};
  for (uint32_t i = 0; i < action->source_count; i++)
    if (i != 2)
      digest(registers, &action->sources[i], action->rows, digests[i == 1 || i == 4]);
  Lanes spare;
  for (uint32_t word = 0; word < action->result.count; word++) {
    const uint32_t *addends = term_lanes(registers, &action->sources[2], word, spare);
    for (uint32_t first = 0; first < registers->lanes; first += action->rows) {
      uint64_t row = digests[0][row_of(registers, action, word, first)] + action->parameter;
      for (uint32_t column = 0; column < action->rows; column++)
        results[word][first + column] =
            tame(scramble(row + 3 * digests[1][column], addends[first + column]));
    }
  }
}

static void scramble_lanes(const Registers *registers, const Action *action, Lanes *results) {
  Values digests = {0};
  for (uint32_t i = 0; i < action->source_count; i++)
    digest(registers, &action->sources[i], MOST_LANES, digests);
  for (uint32_t word = 0; word < action->result.count; word++)
    for (uint32_t lane = 0; lane < registers->lanes; lane++)
      results[word][lane] = tame(scramble(digests[lane] + action->parameter, word));
}

void matrix_execute(Registers *registers, const Action *action) {
  Lanes results[32];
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
