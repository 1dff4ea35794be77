// Disassembles the code sections of an object file or a code object.
#include "load/listing.h"

#include "support/text.h"

#include <inttypes.h>

// Offsets in a kernel descriptor.
enum { DESCRIPTOR_LDS = 0, DESCRIPTOR_PROPERTIES = 56, DESCRIPTOR_SIZE = 64 };
enum { PROPERTY_WAVE32 = 1 << 10 };

typedef struct Section {
  const uint8_t *bytes;
  size_t size;
  bool is_code;
  uint32_t *entry_at; // for each word, the entry that starts there, or NONE
} Section;

typedef struct Reader {
  Arena *arena;
  Assembly *assembly;
  Diagnostics *diagnostics;
  Listing listing;
  Decoder decoder;
  LIST(Section) sections;
  LIST(McSymbol) symbols;
  const char *cpu;
  uint32_t wave_size;
  bool failed;
} Reader;

static void take_target(void *context, const char *cpu, bool xnack_off) {
  Reader *reader = context;
  // One processor's encodings mean other instructions, or none, on another.
  if (cpu && reader->cpu && !reader->failed &&
      (!starts_with(reader->cpu, cpu) || strcspn(reader->cpu, ":") != strlen(cpu)))
    reader->failed =
        !diagnose(reader->diagnostics, SEVERITY_ERROR, (Location){.file = reader->assembly->path},
                  "expected an object for %s, found one for %s", reader->cpu, cpu);
  if (cpu && (!reader->cpu || strcmp(reader->cpu, cpu) == 0))
    reader->cpu = arena_format(reader->arena, "%s%s", cpu, xnack_off ? ":xnack-" : "");
}

static void take_section(void *context, const uint8_t *bytes, size_t size, bool is_code) {
  Reader *reader = context;
  APPEND(reader->listing.arena, &reader->sections, (Section){bytes, size, is_code, NULL});
}

static uint32_t word_at(const uint8_t *bytes) {
  return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void take_symbol(void *context, const McSymbol *symbol) {
  Reader *reader = context;
  const Section *section = &reader->sections.items[symbol->section];
  if (symbol->offset >= section->size)
    return;
  size_t length = strlen(symbol->name);
  if (length > 3 && strcmp(symbol->name + length - 3, ".kd") == 0 &&
      section->size - symbol->offset >= DESCRIPTOR_SIZE) {
    const uint8_t *descriptor = section->bytes + symbol->offset;
    listing_add_fact(&reader->listing,
                     arena_string(reader->listing.arena, symbol->name, length - 3),
                     ".group_segment_fixed_size", word_at(descriptor + DESCRIPTOR_LDS));
    reader->wave_size = word_at(descriptor + DESCRIPTOR_PROPERTIES) & PROPERTY_WAVE32 ? 32 : 64;
  } else if (section->is_code) {
    APPEND(reader->listing.arena, &reader->symbols, *symbol);
  }
}

static void take_error(void *context, const char *text) {
  Reader *reader = context;
  reader->failed = true;
  diagnose(reader->diagnostics, SEVERITY_ERROR, (Location){.file = reader->assembly->path},
           "expected an AMDGPU object file, but %s", text);
}

static void take_kernel_fact(void *context, const char *kernel, const char *key, uint64_t value) {
  listing_add_fact(&((Reader *)context)->listing, kernel, key, value);
}

// Until the whole section is read, the label's position is a word's index.
static uint32_t add_branch_label(Reader *reader, size_t word, const McInstruction *branch) {
  int64_t target = (int64_t)word + 1 + (int16_t)branch->operands[0].value;
  APPEND(reader->listing.arena, &reader->listing.labels,
         (Label){.name = arena_format(reader->arena, ".L%" PRIx64, (uint64_t)(4 * target)),
                 .position = (uint32_t)target,
                 .temporary = true});
  return reader->listing.labels.count - 1;
}

static Instruction decode_word(Reader *reader, const uint8_t *bytes) {
  return decode_data(&reader->decoder, arena_format(reader->listing.arena, "%02x%02x%02x%02x",
                                                    bytes[0], bytes[1], bytes[2], bytes[3]));
}

// Where one encoding has two spellings, takes the one that compilers write.
static void respell(Arena *arena, Instruction *instruction) {
  static const struct {
    const char *start, *end, *usual;
  } table[] = {{"s_load_", " null", " 0x0"},
               {"s_buffer_load_", " null", " 0x0"},
               {"s_barrier_wait", " 0xffff", " -1"}};
  for (size_t i = 0; i < COUNT_OF(table); i++) {
    const char *text = instruction->text;
    if (starts_with(text, table[i].start) && strcmp(strrchr(text, ' '), table[i].end) == 0)
      instruction->text =
          arena_format(arena, "%.*s%s", (int)(strrchr(text, ' ') - text), text, table[i].usual);
  }
}

static void disassemble_section(Reader *reader, Section *section) {
  Listing *listing = &reader->listing;
  size_t words = section->size / 4;
  section->entry_at = NEW(listing->arena, uint32_t, words + 1);
  memset(section->entry_at, 0xff, (words + 1) * sizeof(uint32_t));
  uint32_t first_label = listing->labels.count;
  for (size_t word = 0; word < words && !listing_is_full(listing);) {
    McInstruction from;
    size_t size = mc_disassemble(reader->decoder.target, section->bytes + 4 * word,
                                 4 * (words - word), &from);
    Entry entry = {.instruction = size ? decode_instruction(&reader->decoder, &from)
                                       : decode_word(reader, section->bytes + 4 * word),
                   .label = NONE,
                   .starts_section = word == 0};
    respell(reader->arena, &entry.instruction);
    entry.instruction.location.file = reader->assembly->path;
    if (opcode_has(entry.instruction.opcode, TRAIT_BRANCH) && size == 4 && from.operand_count &&
        from.operands[0].kind == MC_IMMEDIATE)
      entry.label = add_branch_label(reader, word, &from);
    section->entry_at[word] = listing->entries.count;
    APPEND(listing->arena, &listing->entries, entry);
    word += MAXIMUM(size / 4, 1);
  }
  for (uint32_t i = first_label; i < listing->labels.count; i++) {
    Label *label = &listing->labels.items[i];
    label->position = label->position < words ? section->entry_at[label->position] : NONE;
  }
}

static bool read_code(Reader *reader) {
  for (uint32_t i = 0; i < reader->sections.count; i++)
    if (reader->sections.items[i].is_code)
      disassemble_section(reader, &reader->sections.items[i]);
  for (uint32_t i = 0; i < reader->symbols.count; i++) {
    const McSymbol *symbol = &reader->symbols.items[i];
    APPEND(reader->listing.arena, &reader->listing.labels,
           (Label){.name = arena_string(reader->arena, symbol->name, strlen(symbol->name)),
                   .position = reader->sections.items[symbol->section].entry_at[symbol->offset / 4],
                   .is_function = symbol->is_function});
  }
  return listing_finish(&reader->listing, &reader->decoder, reader->assembly, reader->diagnostics);
}

static bool read_object(Reader *reader, const char *bytes, size_t length) {
  McObjectListener listener = {reader,      take_target, take_section,
                               take_symbol, take_error,  take_kernel_fact};
  const char *start = arena_string(reader->listing.arena, bytes, MINIMUM(length, 32));
  if (starts_with(start, "__CLANG_OFFLOAD_BUNDLE__") || starts_with(start, "CCOB"))
    take_error(reader, "it is a bundle; take one out with clang-offload-bundler --unbundle");
  else if (!starts_with(start, "\177ELF"))
    take_error(reader, "it is not ELF");
  else
    mc_read_object(COPY(reader->listing.arena, char, bytes, length), length, &listener);
  if (!reader->failed && !reader->cpu)
    take_error(reader, "its processor is not one from gfx908 to gfx1250");
  if (reader->failed ||
      !decoder_open(&reader->decoder, reader->arena, reader->assembly, "amdgcn-amd-amdhsa",
                    reader->cpu, reader->wave_size, reader->diagnostics))
    return false;
  bool loaded = read_code(reader);
  decoder_close(&reader->decoder);
  return loaded;
}

Assembly *object_load(Arena *arena, const char *path, const char *bytes, size_t length,
                      const char *cpu, Diagnostics *diagnostics) {
  Reader reader = {.arena = arena,
                   .assembly = NEW(arena, Assembly, 1),
                   .diagnostics = diagnostics,
                   .listing.arena = arena_scratch(arena),
                   .cpu = cpu};
  reader.assembly->path = path;
  bool loaded = read_object(&reader, bytes, length);
  arena_destroy(reader.listing.arena);
  return loaded ? reader.assembly : NULL;
}
