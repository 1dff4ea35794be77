#include "load/assembly/source.h"

#include "load/cpu.h"
#include "support/limits.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct Declared {
  const char *triple, *cpu;
  uint32_t wave_size;
} Declared;

// A lone carriage return ends a line, and a preprocessor's `# 12 "file"` must not renumber them.
static void even_out_lines(char *text, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '\r' && text[i + 1] != '\n')
      text[i] = '\n';
    else if (text[i] == '#' && (i == 0 || text[i - 1] == '\n') && text[i + 1] == ' ' &&
             isdigit((unsigned char)text[i + 2]))
      text[i] = ';';
  }
}

// Reads a target such as "amdgcn-amd-amdhsa--gfx942:xnack-". The directive is then blanked, since
// LLVM would refuse it under another processor.
static void take_target(Arena *arena, char *text, const Piece *piece, Declared *declared) {
  char *statement = arena_string(arena, text + piece->begin, piece->end - piece->begin);
  char *triple = strchr(statement, '"');
  if (!triple++)
    return;
  triple[strcspn(triple, "\"")] = '\0';
  char *cpu = strstr(triple, "-gfx");
  if (!cpu && !triple_cpu(arena, triple))
    return;
  if (cpu)
    *cpu = '\0';
  declared->triple = triple_as_known(arena, triple);
  declared->cpu = cpu ? cpu + 1 : triple_cpu(arena, triple);
  for (uint32_t i = piece->begin; i < piece->end; i++)
    text[i] = text[i] == '\n' ? '\n' : ' ';
}

// The number after the piece's first word; 1 if it is an expression.
static long first_number(const char *text, const Piece *piece) {
  const char *start = text + piece->begin + strcspn(text + piece->begin, " \t\n");
  char *end;
  long number = strtol(start, &end, 0);
  return end == start ? 1 : number;
}

static Declared read_declarations(Arena *arena, Source *source, char *text) {
  Declared declared = {.triple = "amdgcn-amd-amdhsa"};
  for (uint32_t i = 0; i < source->outline.count; i++) {
    const Piece *piece = &source->outline.items[i];
    if (text[piece->begin] != '.')
      continue;
    if (piece_is(text, piece, ".amdgcn_target") || piece_is(text, piece, ".amd_amdgpu_isa"))
      take_target(arena, text, piece, &declared);
    else if ((piece_is(text, piece, ".amdhsa_wavefront_size32") && !first_number(text, piece)) ||
             (piece_is(text, piece, ".wavefront_size") && first_number(text, piece) == 64))
      declared.wave_size = 64;
    else if (piece_is(text, piece, ".include"))
      source->for_llvm.has_includes = true;
  }
  return declared;
}

bool source_open(Source *source, Arena *arena, Arena *scratch, Assembly *assembly, const char *cpu,
                 Diagnostics *diagnostics) {
  Location file = {.file = assembly->path};
  size_t length = assembly->length;
  if (length > LIMIT_FILE_BYTES)
    return diagnose(diagnostics, SEVERITY_ERROR, file, "expected at most %d bytes, found %zu",
                    LIMIT_FILE_BYTES, length);
  if (memchr(assembly->text, '\0', length))
    return diagnose(diagnostics, SEVERITY_ERROR, file,
                    "expected assembly text in UTF-8, found a null byte");
  // Parsing that many would take far longer than counting them.
  size_t lines = 0;
  for (size_t i = 0; i < length; i++)
    lines += assembly->text[i] == '\n';
  if (lines > LIMIT_ASSEMBLY_INSTRUCTIONS)
    return diagnose(diagnostics, SEVERITY_ERROR, file, "expected at most %d lines, found %zu",
                    LIMIT_ASSEMBLY_INSTRUCTIONS, lines);
  // After an error LLVM's parser looks for a statement's end, and for ever if a bad token took the
  // last one. These are spare ones that add no lines.
  static const char spare_ends[] = "\r\r\r\r";
  char *text = arena_format(scratch, "%.*s%s", (int)length, assembly->text, spare_ends);
  uint32_t begin = starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
  even_out_lines(text + begin, length - begin);
  static const McLimits limits = {.repeats = LIMIT_ASSEMBLY_REPEATS,
                                  .includes = LIMIT_ASSEMBLY_INCLUDES,
                                  .file_bytes = LIMIT_FILE_BYTES,
                                  .fill_bytes = LIMIT_ASSEMBLY_FILL_BYTES,
                                  .calls = LIMIT_ASSEMBLY_MACRO_CALLS,
                                  .instructions = LIMIT_ASSEMBLY_EXPANDED_INSTRUCTIONS,
                                  .expanded_bytes = LIMIT_ASSEMBLY_EXPANDED_BYTES,
                                  .growth = LIMIT_ASSEMBLY_GROWTH,
                                  .symbol_terms = LIMIT_ASSEMBLY_SYMBOL_TERMS};
  Piece unclosed = {0};
  *source = (Source){.text = text,
                     .outline = outline_scan(scratch, text, begin, (uint32_t)length, &unclosed),
                     .for_llvm = {.path = assembly->path,
                                  .text = text + begin,
                                  .length = length - begin + strlen(spare_ends),
                                  .limits = limits}};
  // Among operands, either would make LLVM's parser look for the line's end for ever.
  if (unclosed.line)
    return diagnose(diagnostics, SEVERITY_ERROR,
                    (Location){assembly->path, unclosed.line, unclosed.column},
                    "expected an end to this %s, found none",
                    unclosed.kind == PIECE_COMMENT ? "comment" : "string");
  if (!source->outline.count)
    return diagnose(diagnostics, SEVERITY_ERROR, file, "expected instructions, found none");
  Declared declared = read_declarations(scratch, source, text);
  if (declared.cpu)
    assembly->declared_target = arena_format(arena, "%s-%s", declared.triple, declared.cpu);
  cpu = cpu_choose(scratch, cpu, declared.cpu);
  if (!cpu)
    return diagnose(diagnostics, SEVERITY_ERROR, file,
                    "expected .amdgcn_target, found none; name the processor with --mcpu");
  return decoder_open(&source->decoder, arena, assembly, declared.triple, cpu,
                      assembly->wave_size ? assembly->wave_size : declared.wave_size, diagnostics);
}

void source_report(Diagnostics *diagnostics, const McMessage *message) {
  const char *file = arena_string(diagnostics->arena, message->file, strlen(message->file));
  diagnose(diagnostics, message->is_error ? SEVERITY_ERROR : SEVERITY_WARNING,
           (Location){file, message->line, message->column}, "%s", message->text);
}
