// Sets of small integers as arrays of words, and square matrices of them.
#ifndef IGLP_SUPPORT_BITSET_H
#define IGLP_SUPPORT_BITSET_H

#include "support/arena.h"

typedef uint64_t Word;

static inline uint32_t bitset_words(uint32_t bits) { return (bits + 63) / 64; }
static inline Word *bitset_create(Arena *arena, uint32_t bits) {
  return NEW(arena, Word, bitset_words(bits));
}
static inline bool bitset_has(const Word *set, uint32_t bit) {
  return set[bit / 64] >> bit % 64 & 1;
}
static inline void bitset_add(Word *set, uint32_t bit) { set[bit / 64] |= (Word)1 << bit % 64; }
static inline void bitset_remove(Word *set, uint32_t bit) {
  set[bit / 64] &= ~((Word)1 << bit % 64);
}

static inline void bitset_unite(Word *__restrict set, const Word *__restrict other,
                                uint32_t words) {
  for (uint32_t i = 0; i < words; i++)
    set[i] |= other[i];
}

static inline void bitset_subtract(Word *__restrict set, const Word *__restrict other,
                                   uint32_t words) {
  for (uint32_t i = 0; i < words; i++)
    set[i] &= ~other[i];
}

static inline bool bitset_intersects(const Word *a, const Word *b, uint32_t words) {
  Word common = 0;
  for (uint32_t i = 0; i < words; i++)
    common |= a[i] & b[i];
  return common != 0;
}

static inline uint32_t bitset_count_common(const Word *a, const Word *b, uint32_t words) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < words; i++)
    count += (uint32_t)__builtin_popcountll(a[i] & b[i]);
  return count;
}

static inline uint32_t bitset_count(const Word *set, uint32_t words) {
  return bitset_count_common(set, set, words);
}

// The first member at or after `bit`, or NONE.
static inline uint32_t bitset_next(const Word *set, uint32_t words, uint32_t bit) {
  uint32_t i = bit / 64;
  if (i >= words)
    return NONE;
  Word word = set[i] & ~(Word)0 << bit % 64;
  while (!word) {
    if (++i == words)
      return NONE;
    word = set[i];
  }
  return 64 * i + (uint32_t)__builtin_ctzll(word);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name
#define FOR_EACH_BIT(bit, set, words)                                                              \
  for (uint32_t bit = bitset_next(set, words, 0); bit != NONE;                                     \
       bit = bitset_next(set, words, bit + 1))
// NOLINTEND(bugprone-macro-parentheses)

typedef struct BitMatrix {
  Word *rows;
  uint32_t words; // in one row
} BitMatrix;

static inline BitMatrix matrix_create(Arena *arena, uint32_t size) {
  BitMatrix matrix = {NEW(arena, Word, (size_t)size * bitset_words(size)), bitset_words(size)};
  return matrix;
}
static inline Word *matrix_row(BitMatrix matrix, uint32_t row) {
  return matrix.rows + (size_t)row * matrix.words;
}

#endif
