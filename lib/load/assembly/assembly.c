// Follows LLVM's parser through the text, and ties what it emits to the outline's statements.
#include "load/assembly/assembly.h"

#include "load/assembly/listing.h"
#include "load/assembly/source.h"
#include "load/assembly/words.h"
#include "support/text.h"

#include <stdlib.h>

typedef struct Reader {
  Arena *arena;
  Assembly *assembly;
  Diagnostics *diagnostics;
  bool decodes_numbers;
  Source source;
  Listing listing;
  uint32_t next_piece, directives, serials;
  const Piece *statement;   // that made the latest entry
  uint32_t statement_first; // the first entry that it made
  bool saw_directive;       // in an expansion, since the latest entry
  bool irreplaceable;       // of `statement`
  bool starts_section;
} Reader;

static Location piece_location(const Reader *reader, const Piece *piece) {
  return (Location){reader->assembly->path, piece->line, piece->column};
}

static void add_entry(Reader *reader, const Piece *piece, Instruction instruction, uint32_t label,
                      bool expanded) {
  instruction.location = piece_location(reader, piece);
  Origin origin = {piece->begin, piece->end,         reader->directives,
                   expanded,     piece->conditional, .irreplaceable = false};
  APPEND(reader->listing.arena, &reader->listing.entries,
         (Entry){instruction, origin, label, NONE, reader->starts_section, false});
  reader->starts_section = false;
}

// Reads " name(number)", and moves past it.
static bool read_field(const char **text, const char *name, uint32_t *value) {
  const char *at = *text + strspn(*text, " \t");
  if (!starts_with(at, name) || at[strlen(name)] != '(')
    return false;
  char *end;
  *value = (uint32_t)strtoll(at + strlen(name) + 1, &end, 0);
  *text = end + (*end == ')');
  return *end == ')';
}

static bool read_hint(const char *text, Hint *hint) {
  static const char *const names[] = {[HINT_BARRIER] = "sched_barrier ",
                                      [HINT_GROUP] = "sched_group_barrier ",
                                      [HINT_STRATEGY] = "iglp_opt "};
  for (hint->kind = 0; hint->kind < COUNT_OF(names); hint->kind++) {
    if (!starts_with(text, names[hint->kind]))
      continue;
    text += strlen(names[hint->kind]);
    return read_field(&text, "mask", &hint->mask) &&
           (hint->kind != HINT_GROUP || (read_field(&text, "size", (uint32_t *)&hint->size) &&
                                         read_field(&text, "SyncID", (uint32_t *)&hint->sync_id)));
  }
  return false;
}

// LLVM prints as comments the instructions that only guide its scheduler.
static void read_comment(Reader *reader, const Piece *piece) {
  const char *text = reader->source.text + piece->begin + 1;
  text += strspn(text, " \t");
  Decoder *decoder = &reader->source.decoder;
  Hint hint = {.position = reader->listing.entries.count,
               .location = piece_location(reader, piece)};
  if (starts_with(text, "wave barrier")) {
    add_entry(
        reader, piece,
        decode_marker(decoder, OP_WAVE_BARRIER, TRAIT_META | TRAIT_SIDE_EFFECTS, "; wave barrier"),
        NONE, false);
  } else if (!read_hint(text, &hint)) {
    return;
  } else if (hint.kind == HINT_BARRIER && hint.mask == 0) {
    Instruction marker =
        decode_marker(decoder, OP_SCHED_BARRIER, TRAIT_META, "; sched_barrier mask(0x00000000)");
    marker.flags = INSTRUCTION_BOUNDARY;
    add_entry(reader, piece, marker, NONE, false);
  } else {
    APPEND(reader->listing.arena, &reader->listing.hints, hint);
  }
}

// An expansion's directive has no line, so it counts against the statements on both sides.
static void close_statement(Reader *reader) {
  if (reader->irreplaceable || reader->saw_directive)
    for (uint32_t i = reader->statement_first; i < reader->listing.entries.count; i++) {
      Origin *origin = &reader->listing.entries.items[i].origin;
      origin->irreplaceable = origin->expanded;
    }
  reader->directives += reader->irreplaceable || reader->saw_directive;
  reader->irreplaceable = false;
  reader->statement = NULL;
  reader->statement_first = reader->listing.entries.count;
}

// Passes the pieces above `line`. A statement among them made no code, so it is a directive.
static void pass_lines_above(Reader *reader, uint32_t line) {
  close_statement(reader);
  const Outline *outline = &reader->source.outline;
  for (; reader->next_piece < outline->count; reader->next_piece++) {
    const Piece *piece = &outline->items[reader->next_piece];
    if (piece->line >= line)
      break;
    reader->directives += piece->kind == PIECE_STATEMENT;
    if (piece->kind == PIECE_COMMENT)
      read_comment(reader, piece);
  }
}

// The top-level statement on `line`; NULL if the outline has none there.
static const Piece *enter_statement(Reader *reader, uint32_t line) {
  if (!reader->statement || reader->statement->line != line) {
    pass_lines_above(reader, line);
    const Outline *outline = &reader->source.outline;
    while (!reader->statement && reader->next_piece < outline->count &&
           outline->items[reader->next_piece].line == line) {
      const Piece *piece = &outline->items[reader->next_piece++];
      reader->statement = piece->kind == PIECE_STATEMENT ? piece : NULL;
    }
    if (reader->statement)
      reader->irreplaceable = piece_is(reader->source.text, reader->statement, ".include");
  }
  reader->irreplaceable |= reader->saw_directive;
  reader->saw_directive = false;
  return reader->statement;
}

// Whether it is a branch or a call whose target is neither a label nor a register.
static bool counts_words(const Opcode *opcode, const McInstruction *from) {
  if (!opcode_has(opcode, TRAIT_BRANCH | TRAIT_CALL) || !from->operand_count)
    return false;
  McOperandKind kind = from->operands[from->operand_count - 1].kind;
  return kind == MC_IMMEDIATE || kind == MC_EXPRESSION;
}

static bool take_instruction(void *context, const McInstruction *from, uint32_t line,
                             bool expanded) {
  Reader *reader = context;
  const Piece *piece = enter_statement(reader, line);
  if (!piece)
    return diagnose(reader->diagnostics, SEVERITY_ERROR,
                    (Location){reader->assembly->path, line, 0},
                    "cannot tell which statement made '%s'", from->text + strspn(from->text, "\t"));

  Instruction instruction = decode_instruction(&reader->source.decoder, from);
  uint32_t label = NONE;
  for (uint32_t i = 0; i < from->operand_count; i++)
    if (from->operands[i].kind == MC_SYMBOL && opcode_has(instruction.opcode, TRAIT_BRANCH))
      label = (uint32_t)from->operands[i].value;
  bool by_distance = counts_words(instruction.opcode, from);
  if (by_distance && !reader->decodes_numbers)
    return diagnose(reader->diagnostics, SEVERITY_ERROR, piece_location(reader, piece),
                    "expected a branch to a label, found '%s'", instruction.text);
  Listing *listing = &reader->listing;
  for (uint32_t i = listing->mentions.count; i && listing->mentions.items[i - 1].entry == NONE; i--)
    listing->mentions.items[i - 1].entry = listing->entries.count;
  add_entry(reader, piece, instruction, label, expanded);
  Entry *entry = &listing->entries.items[listing->entries.count - 1];
  entry->serial = reader->serials++;
  entry->origin.encoded = by_distance;
  return !listing_is_full(listing);
}

// Data in an expansion has no line of its own, and is placed at the next statement's.
static void take_data(void *context, const char *content, uint32_t line, bool is_number) {
  Reader *reader = context;
  const Outline *outline = &reader->source.outline;
  const Piece *piece = line ? enter_statement(reader, line) : NULL;
  bool expanded = !piece;
  if (expanded)
    piece = &outline->items[MINIMUM(reader->next_piece, outline->count - 1)];
  if (listing_is_full(&reader->listing))
    return;
  add_entry(reader, piece, decode_data(&reader->source.decoder, content), NONE, expanded);
  if (is_number)
    reader->listing.entries.items[reader->listing.entries.count - 1].serial = reader->serials++;
}

static void take_symbol(void *context, const char *name, bool temporary) {
  Reader *reader = context;
  APPEND(reader->listing.arena, &reader->listing.labels,
         (Label){.name = arena_string(reader->arena, name, strlen(name)),
                 .position = NONE,
                 .temporary = temporary});
}

static void take_label(void *context, uint32_t symbol, uint32_t line) {
  Reader *reader = context;
  if (line)
    pass_lines_above(reader, line);
  reader->listing.labels.items[symbol].position = reader->listing.entries.count;
  reader->listing.labels.items[symbol].line = line;
}

static void take_function(void *context, uint32_t symbol) {
  ((Reader *)context)->listing.labels.items[symbol].is_function = true;
}

static void take_use(void *context, uint32_t symbol, McUse use) {
  Reader *reader = context;
  Label *label = &reader->listing.labels.items[symbol];
  label->is_stored |= use == MC_USE_DATA;
  label->is_exported |= use == MC_USE_EXPORT;
  if (use == MC_USE_OPERAND)
    APPEND(reader->listing.arena, &reader->listing.mentions, (Mention){NONE, symbol});
}

static void take_alias(void *context, uint32_t symbol, uint32_t meaning) {
  ((Reader *)context)->listing.labels.items[symbol].meaning = meaning + 1;
}

static void take_other_section(void *context) { ((Reader *)context)->starts_section = true; }

static void take_expanded_directive(void *context) { ((Reader *)context)->saw_directive = true; }

static void take_message(void *context, const McMessage *message) {
  source_report(((Reader *)context)->diagnostics, message);
}

static void take_included(void *context, const char *path) {
  Reader *reader = context;
  APPEND(reader->arena, &reader->assembly->included,
         arena_string(reader->arena, path, strlen(path)));
}

static void take_kernel_fact(void *context, const char *kernel, const char *key, uint64_t value) {
  listing_add_fact(&((Reader *)context)->listing, kernel, key, value);
}

static bool read_source(Reader *reader) {
  uint32_t errors = reader->diagnostics->error_count;
  McListener listener = {.context = reader,
                         .symbol = take_symbol,
                         .label = take_label,
                         .function = take_function,
                         .use = take_use,
                         .alias = take_alias,
                         .instruction = take_instruction,
                         .data = take_data,
                         .other_section = take_other_section,
                         .expanded_directive = take_expanded_directive,
                         .message = take_message,
                         .included = take_included,
                         .kernel_fact = take_kernel_fact};
  mc_parse(reader->source.decoder.target, &reader->source.for_llvm, &listener);
  pass_lines_above(reader, UINT32_MAX);
  return reader->diagnostics->error_count == errors &&
         (!reader->decodes_numbers || words_decode(&reader->listing, &reader->source.decoder,
                                                   reader->assembly, reader->diagnostics)) &&
         listing_finish(&reader->listing, &reader->source.decoder, reader->assembly,
                        reader->diagnostics);
}

Assembly *assembly_read(Arena *arena, const char *path, const char *bytes, size_t length,
                        Reading reading, Diagnostics *diagnostics) {
  Assembly *assembly = NEW(arena, Assembly, 1);
  *assembly =
      (Assembly){.path = path, .text = bytes, .length = length, .wave_size = reading.wave_size};
  Arena *scratch = arena_scratch(arena);
  Reader reader = {arena, assembly, diagnostics, reading.decodes_numbers, .listing.arena = scratch};
  bool loaded = source_open(&reader.source, arena, scratch, assembly, reading.cpu, diagnostics);
  if (loaded) {
    loaded = read_source(&reader);
    decoder_close(&reader.source.decoder);
  }
  arena_destroy(scratch);
  return loaded ? assembly : NULL;
}

Assembly *assembly_load(Arena *arena, const char *path, const char *bytes, size_t length,
                        const char *cpu, Diagnostics *diagnostics) {
  return assembly_read(arena, path, bytes, length, (Reading){.cpu = cpu}, diagnostics);
}
