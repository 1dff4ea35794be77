#include "support/repeats.h"

#include "support/text.h"

#include <limits.h>

// In runs. It keeps the search linear, and the nesting shallow.
enum { LONGEST_PERIOD = 512 };

typedef struct Run {
  const char *word;
  uint32_t count;
} Run;

typedef struct Writer {
  Text text;
  const char *separator, *times;
} Writer;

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
static void write_runs(Writer *writer, const Run *runs, uint32_t count) {
  for (uint32_t at = 0; at < count;) {
    Repeat repeat = best_repeat(runs + at, count - at);
    text_print(&writer->text, "%s", at ? writer->separator : "");
    if (repeat.times > 1) {
      text_print(&writer->text, "(");
      write_runs(writer, runs + at, repeat.period);
      text_print(&writer->text, ")%s%u", writer->times, repeat.times);
    } else if (runs[at].count > 1) {
      text_print(&writer->text, "%s%s%u", runs[at].word, writer->times, runs[at].count);
    } else {
      text_print(&writer->text, "%s", runs[at].word);
    }
    at += repeat.period * repeat.times;
  }
}

const char *repeats_format(Arena *arena, const char *const *words, uint32_t count,
                           const char *separator, const char *times) {
  LIST(Run) runs = {0};
  for (uint32_t i = 0; i < count; i++)
    if (i && words[i] == words[i - 1])
      runs.items[runs.count - 1].count++;
    else
      APPEND(arena, &runs, (Run){words[i], 1});
  Writer writer = {{.arena = arena}, separator, times};
  write_runs(&writer, runs.items, runs.count);
  return text_string(&writer.text);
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
