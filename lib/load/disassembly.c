#include "load/disassembly.h"

#include "support/limits.h"
#include "support/names.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>

static const char hex_digits[] = "0123456789abcdefABCDEF",
                  section_heading[] = "Disassembly of section ";

typedef struct Translator {
  Arena *arena;
  Diagnostics *diagnostics;
  Location location;
  StringList lines;
  Names labels;
  bool in_code, placed; // `placed`: the section has had an instruction, which ended at `address`
  uint64_t address;
  uint32_t spare_line; // the one below that instruction
} Translator;

// Of a line such as "0000000000001600 <gemm>:", where the name starts; else NULL.
static const char *label_in(const char *line, size_t length) {
  size_t digits = strspn(line, hex_digits);
  const char *name = line + digits + (digits && line[digits] == ' ');
  return length > 3 && *name == '<' && starts_with(line + length - 2, ">:") ? name + 1 : NULL;
}

bool disassembly_is(const char *text) {
  static const char format[] = "file format elf64-amdgpu";
  const char *line = text + strspn(text, " \t\r\n");
  size_t length = strcspn(line, "\r\n");
  while (length && (line[length - 1] == ' ' || line[length - 1] == '\t'))
    length--;
  if (strchr(";/#", *line))
    return false;
  return starts_with(line, section_heading) || label_in(line, length) ||
         (length >= strlen(format) && starts_with(line + length - strlen(format), format));
}

static char *quotable(Arena *arena, const char *name, size_t length) {
  char *copy = arena_string(arena, name, length);
  for (char *c = copy; *c; c++)
    if (*c == '"' || *c == '\\' || (unsigned char)*c < ' ')
      *c = '_';
  return copy;
}

// One listing may hold several files, whose sections and labels have the same names.
static const char *unique(Translator *translator, const char *name) {
  while (names_find(&translator->labels, name) != NONE)
    name = arena_format(translator->arena, "%s.%u", name, translator->location.line);
  names_set(&translator->labels, name, 0);
  return name;
}

static const char *enter_section(Translator *translator, const char *name) {
  translator->in_code = starts_with(name, ".text");
  translator->placed = false;
  const char *own = unique(translator, quotable(translator->arena, name, strcspn(name, ":")));
  return translator->in_code ? arena_format(translator->arena, ".section \"%s\",\"ax\"", own) : "";
}

// The listing leaves out runs of zeros, and the code between the functions that were asked for.
static bool reach(Translator *translator, uint64_t address) {
  uint64_t gap = address - translator->address;
  if (!translator->placed || !gap)
    return true;
  const char **spare = translator->lines.items + translator->spare_line;
  if (translator->spare_line == translator->lines.count || **spare ||
      gap > LIMIT_ASSEMBLY_FILL_BYTES)
    return diagnose(translator->diagnostics, SEVERITY_ERROR, translator->location,
                    "expected the address %" PRIX64 ", found %" PRIX64, translator->address,
                    address);
  *spare = arena_format(translator->arena, ".zero %" PRIu64, gap);
  return true;
}

// `comment` is such as "000000001600: D8EC0000 04000014". NULL after an error.
static const char *translate_instruction(Translator *translator, const char *comment) {
  char *at;
  uint64_t address = strtoull(comment, &at, 16);
  Text words = {.arena = translator->arena};
  uint32_t count = 0;
  for (at += *at == ':'; *at == ' ' && strspn(at + 1, hex_digits) == 8; at += 9)
    text_print(&words, "%s0x%.8s", count++ ? ", " : ".long ", at + 1);
  if (!count) {
    diagnose(translator->diagnostics, SEVERITY_ERROR, translator->location,
             "expected an address and an encoding, as in '// 000000001600: BF810000'");
    return NULL;
  }
  if (!reach(translator, address))
    return NULL;
  translator->placed = true;
  translator->address = address + 4 * (uint64_t)count;
  translator->spare_line = translator->lines.count + 1;
  return text_string(&words);
}

// Instructions are indented. Source lines, which start with a semicolon, and relocations say
// nothing that is needed. NULL after an error.
static const char *translate_line(Translator *translator, const char *line, size_t length) {
  const char *name = label_in(line, length), *comment = strstr(line, "// ");
  if (starts_with(line, section_heading))
    return enter_section(translator, line + strlen(section_heading));
  if (!translator->in_code)
    return "";
  if (name) {
    name = quotable(translator->arena, name, (size_t)(line + length - 2 - name));
    return !*name || starts_with(name, ".text")
               ? ""
               : arena_format(translator->arena, "\"%s\":", unique(translator, name));
  }
  const char *first = line + strspn(line, " \t");
  if (first == line || !*first || *first == ';' || starts_with(first, "...") ||
      strstr(first, "R_AMDGPU_"))
    return "";
  return translate_instruction(translator, comment ? comment + 3 : "");
}

const char *disassembly_translate(Arena *arena, const char *path, const char *text,
                                  Diagnostics *diagnostics) {
  Arena *scratch = arena_scratch(arena);
  Translator translator = {
      scratch, diagnostics, {path, 0, 1}, .labels.arena = scratch, .in_code = true};
  const char *translated = "";
  while (*text && translated) {
    size_t end = strcspn(text, "\r\n"), length = end;
    while (length && (text[length - 1] == ' ' || text[length - 1] == '\t'))
      length--;
    translator.location.line++;
    translated = translate_line(&translator, arena_string(scratch, text, length), length);
    APPEND(scratch, &translator.lines, translated);
    text += end + (starts_with(text + end, "\r\n") ? 2 : text[end] != '\0');
  }
  Text assembly = {.arena = arena};
  for (uint32_t i = 0; translated && i < translator.lines.count; i++)
    text_print(&assembly, "%s\n", translator.lines.items[i]);
  arena_destroy(scratch);
  return translated ? text_string(&assembly) : NULL;
}
