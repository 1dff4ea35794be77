// Writes a sequence compactly by finding its repeats, as in `(W M G M2)8`.
#ifndef IGLP_SUPPORT_REPEATS_H
#define IGLP_SUPPORT_REPEATS_H

#include "support/arena.h"

// `separator` stands between neighbours and `times` before a count: " " and "" give the example.
// Words that are equal must be the same pointer.
const char *repeats_format(Arena *arena, const char *const *words, uint32_t count,
                           const char *separator, const char *times);

// The same for a string of one-letter words.
const char *repeats_format_letters(Arena *arena, const char *letters);

#endif
