#include "choose/merge.h"

#include <stdlib.h>

// Keeps the labels of a grafted kernel apart from the host's.
#define LABEL_SUFFIX ".iglp"

typedef struct Merger {
  const Parts *host, *guest;
  Text text;
  unsigned long last_file; // the host's highest number for a source file
  bool has_guest_files;
  // The ends of grafted kernels, each with the index of a label at its start.
  Names ends;
  StringList starts;
} Merger;

static void put_line(Text *text, const char *line) {
  text_append(text, line, strlen(line));
  text_append(text, "\n", 1);
}

static void put_lines(Text *text, const Parts *parts, Lines lines) {
  for (uint32_t i = lines.first; i < lines.end; i++)
    put_line(text, parts->lines.items[i]);
}

// The assembler-local label that the line defines, or NULL.
static const char *local_label(Arena *arena, const char *line) {
  line += strspn(line, " \t");
  size_t length = symbol_length(line);
  return starts_with(line, ".L") && line[length] == ':' ? arena_string(arena, line, length) : NULL;
}

static Names local_labels(const Parts *parts, Lines lines) {
  Names labels = {.arena = parts->arena};
  for (uint32_t i = lines.first; i < lines.end; i++) {
    const char *label = local_label(parts->arena, parts->lines.items[i]);
    if (label)
      names_set(&labels, label, i);
  }
  return labels;
}

// The next symbol of a line, outside its comment; NULL at its end. Moves `*at` past it.
static const char *next_symbol(Arena *arena, const char **at) {
  while (**at && **at != ';' && !symbol_length(*at))
    ++*at;
  size_t length = symbol_length(*at);
  *at += length;
  return length ? arena_string(arena, *at - length, length) : NULL;
}

// What the code refers to outside itself. A symbol in quotes counts by its last word.
static StringList outside_symbols(const Parts *parts, Lines code) {
  Names labels = local_labels(parts, code);
  StringList symbols = {0};
  for (uint32_t i = code.first; i < code.end; i++) {
    const char *at = parts->lines.items[i];
    if (line_after(at, ".file") || (!strchr(at, '@') && !strstr(at, ".L")))
      continue;
    for (const char *symbol; (symbol = next_symbol(parts->arena, &at));)
      if ((*at == '@' || starts_with(at, "\"@") || starts_with(symbol, ".L")) &&
          names_find(&labels, symbol) == NONE)
        APPEND(parts->arena, &symbols, symbol);
  }
  return symbols;
}

bool merge_can_graft(const Parts *host, const Parts *guest, const char *name) {
  StringList had = outside_symbols(host, parts_function(host, name)->code);
  StringList needed = outside_symbols(guest, parts_function(guest, name)->code);
  Names known = {.arena = host->arena};
  for (uint32_t i = 0; i < had.count; i++)
    names_set(&known, had.items[i], i);
  for (uint32_t i = 0; i < needed.count; i++)
    if (names_find(&known, needed.items[i]) == NONE)
      return false;
  return true;
}

// The number that follows `word`, as in ".loc 3". Gives the rest of the line, or NULL.
static unsigned long file_number(const char *line, const char *word, const char **rest) {
  const char *digits = line_after(line, word);
  char *end = NULL;
  unsigned long number = digits ? strtoul(digits, &end, 10) : 0;
  *rest = end == digits ? NULL : end;
  return number;
}

// The guest's source files get numbers above the host's. File 0 is the same in both.
static void put_guest_files(Merger *merger) {
  for (uint32_t i = 0; !merger->has_guest_files && i < merger->guest->lines.count; i++) {
    const char *rest;
    unsigned long number = file_number(merger->guest->lines.items[i], ".file", &rest);
    if (number)
      text_print(&merger->text, "\t.file\t%lu%s\n", merger->last_file + number, rest);
  }
  merger->has_guest_files = true;
}

static bool is_directive(const char *line, const char *prefix) {
  return starts_with(line + strspn(line, " \t"), prefix);
}

// What the rest of the host's file needs of the code that is replaced. The debug information names
// its labels: all now stand at the start, so that the ranges of its variables are empty.
static void put_remains(Merger *merger, const FunctionParts *own) {
  Arena *arena = merger->text.arena;
  const char *start = NULL;
  for (uint32_t i = own->code.first; i < own->body.end; i++) {
    const char *line = merger->host->lines.items[i], *label = local_label(arena, line);
    if (i >= own->code.end && label && start) {
      names_set(&merger->ends, label, merger->starts.count);
      APPEND(arena, &merger->starts, start);
    } else if (i < own->code.end && label && !starts_with(label, ".LBB")) {
      start = label;
      text_print(&merger->text, "%s:\n", label);
    } else if (i < own->code.end &&
               (line_after(line, ".file") || line_after(line, ".cfi_sections") ||
                line_after(line, ".cfi_startproc") || strstr(line, "$local:"))) {
      put_line(&merger->text, line);
    }
  }
}

// With `replacements`, a label becomes the one of its index there; otherwise it gets the suffix.
static void put_relabelled(Text *text, const char *line, const Names *labels,
                           const StringList *replacements) {
  const char *at = line;
  for (const char *symbol; strstr(at, ".L") && (symbol = next_symbol(text->arena, &at));) {
    uint32_t index = names_find(labels, symbol);
    if (index == NONE)
      continue;
    text_append(text, line, (size_t)(at - line) - (replacements ? strlen(symbol) : 0));
    text_print(text, "%s", replacements ? replacements->items[index] : LABEL_SUFFIX);
    line = at;
  }
  put_line(text, line);
}

static void put_code(Merger *merger, Lines code) {
  Names labels = local_labels(merger->guest, code);
  for (uint32_t i = code.first; i < code.end; i++) {
    const char *line = merger->guest->lines.items[i], *rest;
    unsigned long number = file_number(line, ".loc", &rest);
    if (number)
      text_print(&merger->text, "\t.loc\t%lu%s\n", merger->last_file + number, rest);
    else if (!line_after(line, ".file") && !is_directive(line, ".cfi_") && !strstr(line, "$local:"))
      put_relabelled(&merger->text, line, &labels, NULL);
  }
}

// An older assembler refuses a field that it does not know. One that is 0 can be left out, and so
// can the size of the first instruction fetch, which is only a hint.
static void put_descriptor(Text *text, const Parts *host, const FunctionParts *own,
                           const Parts *guest, Lines descriptor) {
  for (uint32_t i = descriptor.first; i < descriptor.end; i++) {
    const char *line = guest->lines.items[i], *value = line;
    const char *field = next_symbol(text->arena, &value);
    bool needless = field &&
                    (strcmp(value, " 0") == 0 || strcmp(field, ".amdhsa_inst_pref_size") == 0) &&
                    !starts_with(field, ".amdhsa_reserve_");
    if (!needless || parts_value(host, own->descriptor, field))
      put_line(text, line);
  }
}

// The symbols and the comments are the guest's. The host's directives say which section follows.
static void put_summary(Merger *merger, Lines own, Lines other) {
  for (uint32_t i = own.first; i < own.end; i++) {
    const char *line = merger->host->lines.items[i];
    if (!line_after(line, ".set") && !is_directive(line, ";"))
      put_line(&merger->text, line);
  }
  for (uint32_t i = other.first; i < other.end; i++) {
    const char *line = merger->guest->lines.items[i];
    if (line_after(line, ".set") || is_directive(line, ";"))
      put_line(&merger->text, line);
  }
}

// Returns the host's line at which to go on.
static uint32_t graft(Merger *merger, const FunctionParts *own) {
  const FunctionParts *other = parts_function(merger->guest, own->name);
  put_remains(merger, own);
  put_guest_files(merger);
  put_code(merger, other->code);
  put_lines(&merger->text, merger->host, (Lines){own->code.end, own->descriptor.first});
  put_descriptor(&merger->text, merger->host, own, merger->guest, other->descriptor);
  put_lines(&merger->text, merger->host, (Lines){own->descriptor.end, own->summary.first});
  put_summary(merger, own->summary, other->summary);
  return own->summary.end;
}

Text merge_functions(const Parts files[SOURCE_COUNT], const Source *sources) {
  const Parts *host = &files[SOURCE_OWN];
  Arena *arena = host->arena;
  Merger merger = {host, &files[SOURCE_COMPILED], {.arena = arena}, .ends.arena = arena};
  uint32_t *owners =
      NEW(arena, uint32_t, host->lines.count + 1); // 1 + the function that starts there
  for (uint32_t i = 0; i < host->functions.count; i++) {
    const FunctionParts *function = &host->functions.items[i];
    if (sources[i] != SOURCE_OWN)
      owners[function->body.first] = i + 1;
    if (sources[i] == SOURCE_COMPILED)
      owners[function->metadata.first] = i + 1;
  }
  for (uint32_t i = 0; i < host->lines.count; i++) {
    const char *rest;
    unsigned long number = file_number(host->lines.items[i], ".file", &rest);
    merger.last_file = MAXIMUM(merger.last_file, number);
  }
  bool in_locations = false; // of variables, which must not reach to the end of other code
  for (uint32_t at = 0; at < host->lines.count;) {
    const char *line = host->lines.items[at], *section = line_after(line, ".section");
    in_locations = section ? starts_with(section, ".debug_loc") : in_locations;
    uint32_t owner = owners[at];
    owners[at] = 0;
    if (!owner) {
      put_relabelled(&merger.text, line, in_locations ? &merger.ends : &(Names){.arena = arena},
                     &merger.starts);
      at++;
      continue;
    }
    const FunctionParts *own = &host->functions.items[owner - 1];
    const Parts *file = &files[sources[owner - 1]];
    if (at != own->body.first) {
      put_lines(&merger.text, file, parts_function(file, own->name)->metadata);
      at = own->metadata.end;
    } else if (file == merger.guest) {
      at = graft(&merger, own);
    } else {
      put_lines(&merger.text, file, parts_function(file, own->name)->body);
      at = own->body.end;
    }
  }
  return merger.text;
}

Text merge_whole(const Parts *host, const Parts *guest) {
  static const char *const headings[] = {".amdgcn_target", ".amdhsa_code_object_version"};
  Text text = {.arena = host->arena};
  Lines all = {0, host->lines.count};
  uint32_t next = 0; // of the guest's functions
  for (uint32_t at = 0; at < guest->lines.count; at++) {
    while (next < guest->functions.count && guest->functions.items[next].descriptor.end <= at)
      next++;
    const FunctionParts *kernel =
        next < guest->functions.count ? &guest->functions.items[next] : NULL;
    const FunctionParts *own =
        kernel && at == kernel->descriptor.first ? parts_function(host, kernel->name) : NULL;
    const char *line = guest->lines.items[at];
    if (own) {
      put_descriptor(&text, host, own, guest, kernel->descriptor);
      at = kernel->descriptor.end - 1;
      continue;
    }
    for (size_t i = 0; line && i < COUNT_OF(headings); i++)
      if (line_after(line, headings[i])) {
        const char *value = parts_value(host, all, headings[i]);
        line = value ? arena_format(text.arena, "\t%s %s", headings[i], value) : NULL;
      }
    if (line)
      put_line(&text, line);
  }
  return text;
}
