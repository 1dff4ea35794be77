#include "support/repeats.h"

#include "support/text.h"

#include <limits.h>

// In runs. It keeps the search linear, and the nesting shallow.
enum { LONGEST_PERIOD = 512 };

typedef struct Run {
  const char *word;
  uint32_t count;
} Run;

typedef struct Repeat {
  uint32_t period, times;
} Repeat;

// The repeat at the start that saves the most runs.
static Repeat best_repeat(const Run *runs, uint32_t count) {
  Repeat best = {1, 1};
  for (uint32_t period = 2; period <= MINIMUM(count / 2, LONGEST_PERIOD); period++) {
    uint32_t end = period;
    while (end < count && runs[end].word == runs[end - period].word &&
           runs[end].count == runs[end - period].count)
      end++;
    if (end >= 2 * period && end / period * period > best.period * best.times)
      best = (Repeat){period, end / period};
  }
  return best;
}

// NOLINTNEXTLINE(misc-no-recursion): each level is at most half as long
static void add_tokens(Arena *arena, RepeatTokens *tokens, const Run *runs, uint32_t count) {
  for (uint32_t at = 0; at < count;) {
    Repeat repeat = best_repeat(runs + at, count - at);
    if (repeat.times > 1) {
      APPEND(arena, tokens, (RepeatToken){REPEAT_BEGIN, NULL, repeat.times});
      add_tokens(arena, tokens, runs + at, repeat.period);
      APPEND(arena, tokens, (RepeatToken){REPEAT_END, NULL, repeat.times});
    } else {
      APPEND(arena, tokens, (RepeatToken){REPEAT_RUN, runs[at].word, runs[at].count});
    }
    at += repeat.period * repeat.times;
  }
}

RepeatTokens repeats_find(Arena *arena, const char *const *words, uint32_t count) {
  LIST(Run) runs = {0};
  for (uint32_t i = 0; i < count; i++)
    if (i && words[i] == words[i - 1])
      runs.items[runs.count - 1].count++;
    else
      APPEND(arena, &runs, (Run){words[i], 1});
  RepeatTokens tokens = {0};
  add_tokens(arena, &tokens, runs.items, runs.count);
  return tokens;
}

const char *repeats_format(Arena *arena, const char *const *words, uint32_t count,
                           const char *separator, const char *times) {
  RepeatTokens tokens = repeats_find(arena, words, count);
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < tokens.count; i++) {
    const RepeatToken *token = &tokens.items[i];
    bool opens = token->kind == REPEAT_BEGIN;
    if (i && token[-1].kind != REPEAT_BEGIN && token->kind != REPEAT_END)
      text_print(&text, "%s", separator);
    text_print(&text, "%s", token->kind == REPEAT_RUN ? token->word : opens ? "(" : ")");
    if (!opens && token->times > 1)
      text_print(&text, "%s%u", times, token->times);
  }
  return text_string(&text);
}

const char *repeats_format_letters(Arena *arena, const char *letters) {
  const char *word_of[UCHAR_MAX + 1] = {0};
  uint32_t count = (uint32_t)strlen(letters);
  const char **words = NEW(arena, const char *, count);
  for (uint32_t i = 0; i < count; i++) {
    const char **word = &word_of[(unsigned char)letters[i]];
    if (!*word)
      *word = arena_string(arena, &letters[i], 1);
    words[i] = *word;
  }
  return repeats_format(arena, words, count, " ", "");
}
