#include "report/name.h"

#include "llvm-plugin/bridge/support.h"
#include "report/report.h"
#include "support/names.h"

enum { LONGEST_NAME = 56, MOST_LISTED = 10 };

// "a<b<c>>::d<e>" gives "a" `mark` "::d" `mark`.
static const char *without_arguments(Arena *arena, const char *name, const char *mark) {
  Text text = {.arena = arena};
  for (uint32_t depth = 0; *name; name++) {
    if (!depth && *name == '<')
      text_print(&text, "%s", mark);
    depth += *name == '<';
    text_append(&text, name, !depth);
    depth -= depth && *name == '>';
  }
  return text_string(&text);
}

const char *name_short(Arena *arena, const char *symbol) {
  const char *name = bridge_demangle(arena, symbol).qualified;
  if (!name || strlen(name) <= LONGEST_NAME || !strchr(name, '<'))
    return name ? name : symbol;
  return arena_format(arena, "%s#%04x", without_arguments(arena, name, "<...>"),
                      names_hash(symbol) & 0xffff);
}

const char *name_printable(Arena *arena, const char *symbol) {
  return report_printable(arena, name_short(arena, symbol));
}

const char *names_shortened(Arena *arena, const char *message) {
  static const char separators[] = " ,:;";
  Text text = {.arena = arena};
  while (*message) {
    const char *word = arena_string(arena, message, strcspn(message, separators));
    message += strlen(word);
    int gap = (int)strspn(message, separators);
    text_print(&text, "%s%.*s", strchr(word, '.') ? word : name_short(arena, word), gap, message);
    message += gap;
  }
  return text_string(&text);
}

static bool ends_scope(const char *name, const char *typed) {
  size_t length = strlen(name), tail = strlen(typed);
  return length >= tail && strcmp(name + length - tail, typed) == 0 &&
         (length == tail || name[length - tail - 1] == ':');
}

typedef enum Likeness { AS_SYMBOL, AS_SHOWN, IN_PART, UNLIKE } Likeness;

static Likeness likeness(Arena *arena, const char *symbol, const char *typed) {
  if (strcmp(symbol, typed) == 0)
    return AS_SYMBOL;
  Demangled name = bridge_demangle(arena, symbol);
  if (!name.qualified)
    return UNLIKE;
  if (strcmp(name.whole, typed) == 0 || strcmp(name.qualified, typed) == 0 ||
      strcmp(name_short(arena, symbol), typed) == 0)
    return AS_SHOWN;
  return ends_scope(name.qualified, typed) ||
                 ends_scope(without_arguments(arena, name.qualified, ""), typed)
             ? IN_PART
             : UNLIKE;
}

static StringList distinct(Arena *arena, StringList symbols) {
  Names seen = {.arena = arena};
  StringList list = {0};
  for (uint32_t i = 0; i < symbols.count; i++) {
    if (names_find(&seen, symbols.items[i]) == NONE)
      APPEND(arena, &list, symbols.items[i]);
    names_set(&seen, symbols.items[i], i);
  }
  return list;
}

StringList names_matching(Arena *arena, StringList symbols, const char *typed) {
  StringList best = {0};
  Likeness closest = IN_PART;
  for (uint32_t i = 0; i < symbols.count; i++) {
    Likeness own = likeness(arena, symbols.items[i], typed);
    best.count = own < closest ? 0 : best.count;
    closest = MINIMUM(closest, own);
    if (own == closest)
      APPEND(arena, &best, symbols.items[i]);
  }
  return distinct(arena, best);
}

// Overloads have one short name, so each is listed with its parameters.
const char *names_listed(Arena *arena, StringList symbols, const char *typed) {
  symbols = distinct(arena, symbols);
  const char **shown = NEW(arena, const char *, symbols.count);
  Names uses = {.arena = arena};
  for (uint32_t i = 0; i < symbols.count; i++) {
    shown[i] = name_short(arena, symbols.items[i]);
    names_set(&uses, shown[i], names_find(&uses, shown[i]) != NONE);
  }
  Text text = {.arena = arena};
  uint32_t listed = 0;
  for (int pass = 0; pass < 2; pass++)
    for (uint32_t i = 0; i < symbols.count && listed < MOST_LISTED; i++) {
      if ((strstr(shown[i], typed) == NULL) != pass)
        continue;
      const char *whole = bridge_demangle(arena, symbols.items[i]).whole;
      text_print(&text, "%s'%s'", listed++ ? ", " : "",
                 whole && names_find(&uses, shown[i]) ? whole : shown[i]);
    }
  if (listed < symbols.count)
    text_print(&text, " and %u more", symbols.count - listed);
  return text_string(&text);
}
