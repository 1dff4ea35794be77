#include "emit/splice.h"

#include "isa/rewriting/branch.h"
#include "load/assembly/assembly.h"
#include "program/declarations.h"

#include <stdlib.h>

typedef struct Slice {
  const char *begin, *end;
} Slice;

// One of the region's old instructions.
typedef struct Seat {
  Slice above;   // the text between it and the one before
  Slice line;    // its statement, with the blanks in front and the comment behind
  Slice comment; // the end of `line`; of a statement's instructions, only the first has it
  Slice source;  // the .loc line that it falls under
  bool travels;  // `above` is only comments, which go where the next working instruction goes
} Seat;

typedef struct Writer {
  Text *text;
  const char *file;
  const Instruction *old; // these three are by seat
  const Origin *origins;
  const Seat *seats;
  const char *newline;
  Slice indent;
  Slice source; // the .loc line in force
} Writer;

static size_t slice_length(Slice slice) { return (size_t)(slice.end - slice.begin); }
static bool is_blank(char c) { return c == ' ' || c == '\t'; }

static void put(Writer *writer, Slice slice) {
  if (slice.begin)
    text_append(writer->text, slice.begin, slice_length(slice));
}

static void put_line(Writer *writer, Slice slice) {
  put(writer, slice);
  text_print(writer->text, "%s", writer->newline);
}

// With its newline, if it has one.
static Slice first_line(Slice text) {
  const char *newline = memchr(text.begin, '\n', slice_length(text));
  return (Slice){text.begin, newline ? newline + 1 : text.end};
}

static Slice without_newline(Slice line) {
  while (line.end > line.begin && (line.end[-1] == '\n' || line.end[-1] == '\r'))
    line.end--;
  return line;
}

static bool is_directive(Slice line, const char *name) {
  while (line.begin < line.end && is_blank(*line.begin))
    line.begin++;
  return slice_length(line) > strlen(name) && starts_with(line.begin, name) &&
         is_blank(line.begin[strlen(name)]);
}

// What follows a statement on its line; nothing if a comment there goes on to the next line.
static Slice rest_of_line(Slice text) {
  Slice rest = first_line(text);
  bool open = false;
  for (const char *at = rest.begin; at + 1 < rest.end; at++) {
    if (!open && (*at == ';' || starts_with(at, "//")))
      break;
    if (starts_with(at, open ? "*/" : "/*")) {
      open = !open;
      at++;
    }
  }
  return open ? (Slice){text.begin, text.begin} : rest;
}

// The last .loc line of `text`, or `otherwise`.
static Slice last_source(Slice text, Slice otherwise) {
  for (const char *end = text.end; end > text.begin;) {
    const char *begin = end - 1;
    while (begin > text.begin && begin[-1] != '\n')
      begin--;
    if (is_directive((Slice){begin, end}, ".loc"))
      return (Slice){begin, end};
    end = begin;
  }
  return otherwise;
}

// A hint is no mere comment: its place matters.
static bool has_only_comments(Slice text) {
  for (const char *at = text.begin; at < text.end;) {
    Slice line = first_line((Slice){at, text.end});
    if (starts_with(at, "; sched_") || starts_with(at, "; iglp_opt"))
      return false;
    if (starts_with(at, "/*")) {
      for (at += 2; at < text.end && !starts_with(at, "*/");)
        at++;
      at += 2;
    } else if (*at == ';' || starts_with(at, "//") || is_directive(line, ".loc")) {
      at = line.end;
    } else if (!strchr(" \t\r\n", *at++)) {
      return false;
    }
  }
  return true;
}

// Sets `*whole` to the text of all the seats.
static Seat *find_seats(Arena *arena, const Assembly *assembly, const Origin *origins,
                        uint32_t count, Slice *whole) {
  enum { FURTHEST_SOURCE = 1 << 14 }; // bytes above a region in which its .loc is sought
  const char *text = assembly->text;
  Seat *seats = NEW(arena, Seat, count);
  for (uint32_t i = 0; i < count; i++) {
    if (i && origins[i].begin == origins[i - 1].begin) {
      seats[i].source = seats[i - 1].source;
      continue;
    }
    const char *begin = text + origins[i].begin;
    while (begin > text && is_blank(begin[-1]))
      begin--;
    if (i == 0)
      *whole = (Slice){begin, begin};
    Slice rest = rest_of_line((Slice){text + origins[i].end, text + assembly->length});
    Slice above = {whole->end, begin}, comment = without_newline(rest);
    Slice earlier = {begin - MINIMUM(begin - text, FURTHEST_SOURCE), begin};
    Slice source = i ? last_source(above, seats[i - 1].source) : last_source(earlier, (Slice){0});
    seats[i] = (Seat){above, {begin, comment.end}, comment, source, has_only_comments(above)};
    whole->end = rest.end;
  }
  return seats;
}

// Of the lines between instructions, writes either the .file directives, or all but those and .loc.
static void put_between(Writer *writer, Slice text, bool files) {
  for (Slice line; text.begin < text.end; text.begin = line.end) {
    line = first_line(text);
    if (is_directive(line, ".file") != files || is_directive(line, ".loc"))
      continue;
    put(writer, line);
    if (line.end[-1] != '\n')
      text_print(writer->text, "%s", writer->newline);
  }
}

static void put_source(Writer *writer, Slice source) {
  if (source.begin && source.begin != writer->source.begin)
    put(writer, source);
  writer->source = source;
}

static Slice trimmed(Slice slice) {
  while (slice.begin < slice.end && is_blank(*slice.begin))
    slice.begin++;
  return slice;
}

static bool is_dropped(const Instruction *instruction) {
  return opcode_has(instruction->opcode, TRAIT_WAIT | TRAIT_PADDING);
}

// The comments above an instruction, the lines of a repetition as one more, and a dropped wait's.
static void put_comments(Writer *writer, uint32_t index) {
  const Seat *seat = &writer->seats[index];
  const Origin *origin = &writer->origins[index];
  if (seat->travels)
    put_between(writer, seat->above, false);
  Slice statement = {writer->file + origin->begin, writer->file + origin->end};
  if (seat->line.begin && origin->expanded && first_line(statement).end < statement.end)
    for (Slice line; statement.begin < statement.end; statement.begin = line.end) {
      line = first_line(statement);
      put(writer, writer->indent);
      text_print(writer->text, "// ");
      put_line(writer, without_newline(line));
    }
  if (is_dropped(&writer->old[index]) && slice_length(trimmed(seat->comment))) {
    put(writer, writer->indent);
    put_line(writer, trimmed(seat->comment));
  }
}

// Those of the seats before `end`, back to the working instruction before the last of them.
static void put_comments_before(Writer *writer, uint32_t end) {
  uint32_t first = end - 1;
  while (first && is_dropped(&writer->old[first - 1]))
    first--;
  for (; first < end; first++)
    put_comments(writer, first);
}

// A statement keeps its own spelling unless a macro made it, its registers are renamed, or it has
// passed a directive that might change what its symbols mean.
static void put_instruction(Writer *writer, const Instruction *instruction,
                            uint32_t directives_above) {
  uint32_t index = instruction->id - writer->old->id;
  bool is_renamed = instruction->text != writer->old[index].text;
  const Origin *origin = &writer->origins[index];
  const Seat *seat = &writer->seats[index];
  put_source(writer, seat->source);
  bool is_plain = !origin->expanded && origin->directives_above == directives_above;
  if (is_plain && !is_renamed) {
    put_line(writer, seat->line);
    return;
  }
  put(writer, writer->indent);
  text_print(writer->text, "%s", instruction->text);
  put(writer, seat->comment);
  Slice statement = {writer->file + origin->begin, writer->file + origin->end};
  if (!is_plain && instruction->opcode->kind != KIND_NONE) {
    text_print(writer->text, " // ");
    put(writer, without_newline(first_line(statement)));
  }
  text_print(writer->text, "%s", writer->newline);
}

static void put_padding(Writer *writer, const Instruction *padding, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    put(writer, writer->indent);
    text_print(writer->text, "%s%s", padding[i].text, writer->newline);
  }
}

// Hints, and the comments between instructions, stay with the loop alone.
static void put_copy(Writer *writer, InstructionList code, uint32_t directives_above) {
  for (const Instruction *next = code.items; next < code.items + code.count; next++)
    if (next->id == NONE)
      put_padding(writer, next, 1);
    else if (next->opcode->kind != KIND_NONE)
      put_instruction(writer, next, directives_above);
}

// Ends one part of a rotated loop, and opens the next. The loop's place in the text makes its
// labels unique.
static void put_joint(Writer *writer, Operation branch, const char *target, const char *label,
                      const char *comment) {
  uint32_t place = writer->origins->begin;
  put(writer, writer->indent);
  text_print(writer->text, "%s .Liglp_%s%u%s.Liglp_%s%u: // %s%s", branch_mnemonic(branch), target,
             place, writer->newline, label, place, comment, writer->newline);
}

// What replaces bytes `begin` to `end` - 1.
typedef struct Splice {
  uint32_t begin, end;
  Text text;
} Splice;

// `rotated` is NULL, or has the code to put around it. The old branch stays, below the tail, for
// the reason that verify/rotated.h gives.
static Splice splice_region(Arena *arena, const Assembly *assembly, uint32_t function,
                            const Replacement *replacement, const Peel *rotated) {
  uint32_t first = replacement->first, end = replacement->end, count = replacement->code.count;
  const Instruction *code = replacement->code.items;
  const Origin *origins = assembly->origins[function] + first;
  const Instruction *old = assembly->functions.items[function]->instructions.items + first;
  uint32_t old_count = end - first, next = 0;
  Slice whole = {assembly->text, assembly->text};
  const Seat *seats = find_seats(arena, assembly, origins, old_count, &whole);
  Splice splice = {(uint32_t)(whole.begin - assembly->text), (uint32_t)(whole.end - assembly->text),
                   (Text){.arena = arena}};
  Slice opening = first_line((Slice){assembly->text, assembly->text + assembly->length});
  Writer writer = {&splice.text,
                   assembly->text,
                   old,
                   origins,
                   seats,
                   opening.end - without_newline(opening).end == 2 ? "\r\n" : "\n",
                   {whole.begin, assembly->text + origins[0].begin},
                   seats[0].source};
  for (uint32_t i = 0; i < old_count; i++)
    put_between(&writer, seats[i].above, true);
  if (rotated) {
    put_copy(&writer, rotated->head, origins[0].directives_above);
    put_joint(&writer, branch_opposite(old[old_count].opcode->operation), "tail", "trip",
              "the end of one trip, and the start of the next");
  }
  for (uint32_t i = 0; i < old_count; i++) {
    if (!seats[i].travels)
      put_between(&writer, seats[i].above, false);
    if (is_dropped(&old[i]))
      continue;
    // An instruction's padding shares its seat.
    uint32_t working = next;
    while (code[working].id == NONE)
      working++;
    put_comments_before(&writer, code[working].id - first + 1);
    put_padding(&writer, code + next, working - next);
    put_instruction(&writer, &code[working], origins[i].directives_above);
    next = working + 1;
  }
  if (is_dropped(&old[old_count - 1]))
    put_comments_before(&writer, old_count);
  put_padding(&writer, code + next, count - next);
  if (rotated) {
    put_joint(&writer, old[old_count].opcode->operation, "trip", "tail",
              "the end of the last trip; the branch below it is never taken");
    put_copy(&writer, rotated->tail, origins[old_count - 1].directives_above);
  }
  put_source(&writer, seats[old_count - 1].source);
  return splice;
}

typedef LIST(Splice) SpliceList;

static void splice_declarations(Arena *arena, const Assembly *assembly, const Function *kernel,
                                const EditScript *script, SpliceList *splices) {
  DeclarationList declarations = declarations_find(arena, assembly, kernel->name);
  declarations_raise(declarations, script->vgprs, script->agprs);
  for (uint32_t i = 0; i < declarations.count; i++) {
    Splice splice = {declarations.items[i].begin, declarations.items[i].end, {.arena = arena}};
    text_print(&splice.text, "%u", declarations.items[i].value);
    APPEND(arena, splices, splice);
  }
}

static void splice_function(Arena *arena, const Assembly *assembly, uint32_t index,
                            const EditScript *script, SpliceList *splices) {
  const Function *function = assembly->functions.items[index];
  bool *is_peeled = NEW(arena, bool, function->instructions.count + 1); // at the loop's start
  for (const Peel *peel = script->peels.items; peel < script->peels.items + script->peels.count;
       peel++) {
    const Block *block = &function->blocks.items[peel->block];
    Replacement trip = {block->first, block->end - 1, peel->trip};
    is_peeled[block->first] = true;
    APPEND(arena, splices,
           splice_region(arena, assembly, index, &trip, peel->tail.count ? peel : NULL));
  }
  for (uint32_t i = 0; i < script->replacements.count; i++)
    if (!is_peeled[script->replacements.items[i].first])
      APPEND(arena, splices,
             splice_region(arena, assembly, index, &script->replacements.items[i], NULL));
  if (script->vgprs)
    splice_declarations(arena, assembly, function, script, splices);
}

static int compare_splices(const void *a, const void *b) {
  uint32_t first = ((const Splice *)a)->begin, second = ((const Splice *)b)->begin;
  return (first > second) - (first < second);
}

Text splice_scripts(Arena *arena, const Assembly *assembly, const EditScript *scripts) {
  Text text = {.arena = arena};
  SpliceList splices = {0};
  for (uint32_t i = 0; i < assembly->functions.count; i++)
    splice_function(arena, assembly, i, &scripts[i], &splices);
  uint32_t done = 0;
  if (splices.count)
    qsort(splices.items, splices.count, sizeof(Splice), compare_splices);
  for (const Splice *splice = splices.items; splice < splices.items + splices.count; splice++) {
    text_append(&text, assembly->text + done, splice->begin - done);
    text_append(&text, splice->text.bytes, splice->text.length);
    done = splice->end;
  }
  text_append(&text, assembly->text + done, assembly->length - done);
  return text;
}

static const Assembly *reload(Arena *arena, const Assembly *assembly, const EditScript *scripts,
                              Diagnostics *diagnostics) {
  Text text = splice_scripts(arena, assembly, scripts);
  return assembly_read(arena, assembly->path, text_string(&text), text.length, reading_of(assembly),
                       diagnostics);
}

const Assembler splicing_assembler = {assembly_place, reload, assembly_image};
