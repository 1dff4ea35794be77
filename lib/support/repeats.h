// Writes a sequence compactly by finding its repeats, as in `(W M G M2)8`.
#ifndef IGLP_SUPPORT_REPEATS_H
#define IGLP_SUPPORT_REPEATS_H

#include "support/arena.h"

typedef enum RepeatTokenKind { REPEAT_RUN, REPEAT_BEGIN, REPEAT_END } RepeatTokenKind;

typedef struct RepeatToken {
  RepeatTokenKind kind;
  const char *word; // of a run
  uint32_t times;
} RepeatToken;

typedef LIST(RepeatToken) RepeatTokens;

// Words that are equal must be the same pointer.
RepeatTokens repeats_find(Arena *arena, const char *const *words, uint32_t count);

// `separator` stands between neighbours and `times` before a count: " " and "" give the example.
const char *repeats_format(Arena *arena, const char *const *words, uint32_t count,
                           const char *separator, const char *times);

// The same for a string of one-letter words.
const char *repeats_format_letters(Arena *arena, const char *letters);

#endif
