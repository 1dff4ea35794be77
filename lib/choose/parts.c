#include "choose/parts.h"

#include "support/text.h"

#include <ctype.h>

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

const char *line_after(const char *line, const char *word) {
  line = skip_blanks(line);
  if (!starts_with(line, word))
    return NULL;
  line += strlen(word);
  return !*line || *line == ' ' || *line == '\t' ? skip_blanks(line) : NULL;
}

const char *parts_value(const Parts *parts, Lines lines, const char *word) {
  for (uint32_t i = lines.first; i < lines.end; i++) {
    const char *line = parts->lines.items[i], *item = line_after(line, "-");
    const char *value = line_after(item ? item : line, word);
    if (value)
      return value;
  }
  return NULL;
}

size_t symbol_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.$", text[length])))
    length++;
  return length;
}

// The name at `*text`, without its quotes. Moves `*text` past it.
static const char *take_name(Arena *arena, const char **text) {
  const char *start = *text,
             *close = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;
  *text = close ? close + 1 : start + symbol_length(start);
  return close ? arena_string(arena, start + 1, (size_t)(close - start - 1))
               : arena_string(arena, start, (size_t)(*text - start));
}

// Whether `text` is the name, followed by one of the characters of `next`.
static bool names(const char *text, const char *name, const char *next) {
  if (!text)
    return false;
  bool quoted = *text == '"';
  if (!starts_with(text + quoted, name))
    return false;
  text += quoted + strlen(name);
  text += quoted && *text == '"';
  return *text && strchr(next, *text);
}

static StringList split_lines(Arena *arena, const char *text) {
  StringList lines = {0};
  text += starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
  while (*text) {
    size_t length = strcspn(text, "\n");
    APPEND(arena, &lines, arena_string(arena, text, length - (length && text[length - 1] == '\r')));
    text += length + (text[length] != '\0');
  }
  return lines;
}

// The descriptor has a section of its own, which is entered just above it.
static void find_descriptor(const Parts *parts, FunctionParts *function) {
  const char *const *lines = parts->lines.items;
  uint32_t section = NONE, first = NONE;
  function->code = function->body;
  for (uint32_t i = function->body.first; i < function->body.end; i++) {
    if (first == NONE && line_after(lines[i], ".section"))
      section = i;
    if (first == NONE && section != NONE && line_after(lines[i], ".amdhsa_kernel"))
      first = i + 1;
    if (first != NONE && line_after(lines[i], ".end_amdhsa_kernel")) {
      function->code.end = section;
      function->descriptor = (Lines){first, i};
      return;
    }
  }
}

static bool is_summary(const char *line, const char *name) {
  const char *symbol = line_after(line, ".set"), *section = line_after(line, ".section");
  return *skip_blanks(line) == ';' || line_after(line, ".cfi_endproc") ||
         names(symbol, name, ".") ||
         (symbol && starts_with(symbol, ".L") && names(symbol + 2, name, ".")) ||
         (section && starts_with(section, ".AMDGPU.csdata"));
}

// Returns the line at which to go on.
static uint32_t read_function(Parts *parts, const char *name, uint32_t at) {
  const char *const *lines = parts->lines.items;
  uint32_t count = parts->lines.count;
  FunctionParts function = {.name = name};
  for (; at < count && !names(line_after(lines[at], ".size"), name, ","); at++) {
    const char *type = line_after(lines[at], ".type");
    if (!function.body.first && type)
      return at;
    if (!function.body.first && names(lines[at], name, ":"))
      function.body.first = at + 1;
  }
  if (at == count || !function.body.first || parts_function(parts, name))
    return at;
  function.body.end = at;
  function.summary.first = ++at;
  while (at < count && is_summary(lines[at], name) && !strstr(lines[at], "-- Begin function"))
    at++;
  function.summary.end = at;
  find_descriptor(parts, &function);
  names_set(&parts->names, name, parts->functions.count);
  APPEND(parts->arena, &parts->functions, function);
  return at;
}

static void read_entry(Parts *parts, Lines entry) {
  const char *symbol = parts_value(parts, entry, ".symbol:");
  const char *name = symbol ? take_name(parts->arena, &symbol) : "";
  size_t length = strlen(name), suffix = strlen(".kd");
  uint32_t index =
      length > suffix ? names_find(&parts->names, arena_string(parts->arena, name, length - suffix))
                      : NONE;
  if (index < parts->functions.count)
    parts->functions.items[index].metadata = entry;
}

// Returns the line at which to go on.
static uint32_t read_metadata(Parts *parts, uint32_t at) {
  const char *const *lines = parts->lines.items;
  const char *key = "";
  Text version = {.arena = parts->arena};
  for (uint32_t entry = NONE; at < parts->lines.count; at++) {
    bool is_item = starts_with(lines[at], "  - "), is_key = *lines[at] != ' ';
    if (entry != NONE && (is_item || is_key)) {
      read_entry(parts, (Lines){entry, at});
      entry = NONE;
    }
    if (line_after(lines[at], ".end_amdgpu_metadata"))
      break;
    if (is_key)
      key = lines[at];
    else if (is_item && line_after(key, "amdhsa.kernels:"))
      entry = at;
    else if (line_after(key, "amdhsa.version:"))
      text_print(&version, "%s", lines[at]);
  }
  parts->version = text_string(&version);
  return at;
}

Parts parts_find(Arena *arena, const char *text) {
  Parts parts = {arena, split_lines(arena, text), .names.arena = arena, .target = "",
                 .version = ""};
  for (uint32_t at = 0; at < parts.lines.count;) {
    const char *line = parts.lines.items[at++];
    const char *type = line_after(line, ".type"), *target = line_after(line, ".amdgcn_target");
    const char *name = type ? take_name(arena, &type) : NULL;
    const char *cpu = target ? strstr(target, "gfx") : NULL;
    if (name && strstr(type, "@function"))
      at = read_function(&parts, name, at);
    else if (cpu)
      parts.target = arena_string(arena, cpu, strcspn(cpu, "\""));
    else if (line_after(line, ".amdgpu_metadata"))
      at = read_metadata(&parts, at);
  }
  return parts;
}

const FunctionParts *parts_function(const Parts *parts, const char *name) {
  uint32_t index = names_find(&parts->names, name);
  return index == NONE ? NULL : &parts->functions.items[index];
}
