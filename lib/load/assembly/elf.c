#include "load/assembly/elf.h"

#include "support/text.h"

#include <stdlib.h>

enum { PROPERTY_WAVE32 = 1 << 10, RESOURCE_VGPR_UNITS = 0x3f };
enum { RELOCATION_ABS64 = 3, RELOCATION_REL64 = 5, RELOCATION_RELATIVE64 = 13 };

typedef struct Reader {
  Arena *arena;
  Listing *listing;
  Elf elf;
  const char *error;
} Reader;

static void take_header(void *context, const McHeader *header) {
  Elf *elf = &((Reader *)context)->elf;
  elf->image->flags = header->flags;
  elf->image->abi = header->abi;
  elf->image->is_linked = header->is_linked;
}

// The bytes are in the reader's own copy of the file.
static void take_section(void *context, const McSection *from) {
  Reader *reader = context;
  bool is_inert = from->is_debug || from->is_table || strcmp(from->name, ".comment") == 0 ||
                  strcmp(from->name, ".relro_padding") == 0;
  APPEND(reader->arena, &reader->elf.image->sections,
         (Section){from->name, (uint8_t *)from->bytes, from->size, from->address, from->flags,
                   from->alignment, from->file_offset, from->is_code,
                   .is_inert = is_inert && !from->is_code});
}

static void take_symbol(void *context, const Symbol *symbol) {
  Reader *reader = context;
  APPEND(reader->arena, &reader->elf.image->symbols, *symbol);
}

static Symbol symbol_at(const Image *image, uint64_t address) {
  Address place = image_locate(image, address);
  return (Symbol){"", place.section, .offset = place.offset};
}

static void take_relocation(void *context, const McRelocation *from) {
  Reader *reader = context;
  Image *image = reader->elf.image;
  Address field =
      image->is_linked ? image_locate(image, from->offset) : (Address){from->section, from->offset};
  Relocation relocation = {field.offset, from->type, from->symbol, .addend = from->addend};
  if (from->type == RELOCATION_RELATIVE64)
    relocation = (Relocation){field.offset, RELOCATION_ABS64,
                              .symbol = symbol_at(image, (uint64_t)from->addend)};
  if (field.section != NONE)
    APPEND(reader->arena, &image->sections.items[field.section].relocations, relocation);
}

static void take_error(void *context, const char *text) {
  Reader *reader = context;
  reader->error = arena_string(reader->arena, text, strlen(text));
}

static void take_kernel_fact(void *context, const char *kernel, const char *key, uint64_t value) {
  Reader *reader = context;
  if (reader->listing)
    listing_add_fact(reader->listing, kernel, key, value);
}

static void take_kernel(void *context, const McKernel *from) {
  Reader *reader = context;
  Arena *arena = reader->arena;
  Signature signature = {.kernel = arena_format(arena, "%s", from->name)};
  for (size_t i = 0; i < COUNT_OF(from->required_shape); i++)
    signature.required_shape[i] = (uint32_t)MINIMUM(from->required_shape[i], UINT16_MAX);
  for (size_t i = 0; i < from->argument_count; i++) {
    const McArgument *at = &from->arguments[i];
    APPEND(arena, &signature.arguments,
           (Argument){arena_format(arena, "%s", at->name), arena_format(arena, "%s", at->kind),
                      (uint32_t)MINIMUM(at->offset, UINT16_MAX),
                      (uint32_t)MINIMUM(at->size, UINT16_MAX)});
  }
  APPEND(arena, &reader->elf.image->signatures, signature);
}

// The unit in which a descriptor counts vector registers.
static uint32_t vgpr_unit(const Elf *elf) {
  const char *cpu = mc_processor(elf->image->flags).name;
  cpu = cpu ? cpu : "";
  if (elf->wave_size == 32)
    return starts_with(cpu, "gfx125") ? 16 : 8;
  return starts_with(cpu, "gfx9") && !starts_with(cpu, "gfx908") ? 8 : 4;
}

// A linker has filled in the distance to the kernel's code, which becomes a relocation again.
static void read_descriptor(Reader *reader, const Symbol *symbol, Section *section) {
  uint8_t *bytes = section->bytes + symbol->offset;
  const char *kernel = arena_string(reader->arena, symbol->name, strlen(symbol->name) - 3);
  take_kernel_fact(reader, kernel, ".group_segment_fixed_size",
                   image_number(bytes + DESCRIPTOR_LDS, 4));
  reader->elf.wave_size =
      image_number(bytes + DESCRIPTOR_PROPERTIES, 2) & PROPERTY_WAVE32 ? 32 : 64;
  // The hardware goes by this. Under a limit on waves it is more than the metadata's count.
  uint64_t units = (image_number(bytes + DESCRIPTOR_RESOURCES_1, 4) & RESOURCE_VGPR_UNITS) + 1;
  take_kernel_fact(reader, kernel, ".amdhsa_next_free_vgpr", units * vgpr_unit(&reader->elf));
  uint64_t distance = image_number(bytes + DESCRIPTOR_ENTRY, 8);
  if (!reader->elf.image->is_linked || !distance)
    return;
  memset(bytes + DESCRIPTOR_ENTRY, 0, 8);
  APPEND(reader->arena, &section->relocations,
         (Relocation){symbol->offset + DESCRIPTOR_ENTRY, RELOCATION_REL64,
                      symbol_at(reader->elf.image, section->address + symbol->offset + distance),
                      .addend = DESCRIPTOR_ENTRY});
}

static int compare_relocations(const void *first, const void *second) {
  const Relocation *a = first, *b = second;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

// A table of distances counts from each entry itself, or from its first.
static void find_leads(Section *section) {
  Relocation *items = section->relocations.items;
  if (!items)
    return;
  qsort(items, section->relocations.count, sizeof(Relocation), compare_relocations);
  for (uint32_t i = 1; i < section->relocations.count; i++) {
    uint64_t step = items[i].offset - items[i - 1].offset;
    if (relocation_is_relative(&items[i]) && items[i].type == items[i - 1].type && step <= 8)
      items[i].leads[1] = items[i - 1].leads[1] + step;
  }
}

static void finish(Reader *reader) {
  Image *image = reader->elf.image;
  const Symbol *symbols = image->symbols.items;
  for (uint32_t i = 0; i < image->symbols.count; i++) {
    Section *section = image_descriptor_section(image, &symbols[i]);
    if (section)
      read_descriptor(reader, &symbols[i], section);
  }
  for (uint32_t i = 0; i < image->sections.count; i++)
    find_leads(&image->sections.items[i]);
  for (uint32_t i = 0; i < image->symbols.count; i++) {
    const Section *section = image_descriptor_section(image, &symbols[i]);
    if (!section)
      continue;
    Slot field = {.offset = symbols[i].offset + DESCRIPTOR_ENTRY, .size = 1};
    Relocation *entry = (Relocation *)section_relocation_in(section, &field);
    if (entry)
      entry->leads[0] = entry->leads[1] = DESCRIPTOR_ENTRY;
  }
}

bool elf_is_for_gpu(const char *bytes, size_t length) {
  enum { HEADER_SIZE = 64, MACHINE = 18, AMDGPU = 224 };
  return length >= HEADER_SIZE && memcmp(bytes, "\177ELF", 4) == 0 &&
         image_number((const uint8_t *)bytes + MACHINE, 2) == AMDGPU;
}

const char *elf_target_id(Arena *arena, const char *bytes) {
  enum { FLAGS = 48 };
  McProcessor processor = mc_processor((uint32_t)image_number((const uint8_t *)bytes + FLAGS, 4));
  return processor.name
             ? arena_format(arena, "%s%s%s", processor.name, processor.xnack_off ? ":xnack-" : "",
                            processor.xnack_on ? ":xnack+" : "")
             : NULL;
}

Elf elf_read(Arena *arena, const char *path, const char *bytes, size_t length, Listing *listing,
             Diagnostics *diagnostics) {
  Reader reader = {arena, listing, .elf.image = NEW(arena, Image, 1)};
  *reader.elf.image = (Image){path, bytes, .size = length};
  McObjectListener listener = {&reader,         take_header, take_section,     take_symbol,
                               take_relocation, take_error,  take_kernel_fact, take_kernel};
  mc_read_object(COPY(arena, char, bytes, length), length, &listener);
  if (reader.error) {
    diagnose(diagnostics, SEVERITY_ERROR, (Location){.file = path},
             "expected an AMDGPU object file, but %s", reader.error);
    return (Elf){0};
  }
  finish(&reader);
  return reader.elf;
}
