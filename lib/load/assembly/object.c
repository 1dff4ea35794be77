// Disassembles the code sections of an object file or a code object.
#include "load/assembly/elf.h"

#include "load/assembly/assembly.h"
#include "load/assembly/targets.h"
#include "load/cpu.h"
#include "support/text.h"

typedef struct Reader {
  Arena *arena;
  Assembly *assembly;
  Diagnostics *diagnostics;
  Listing listing;
  Decoder decoder;
  Placed placed;
} Reader;

static void disassemble_section(Reader *reader, uint32_t index) {
  Listing *listing = &reader->listing;
  const Image *image = reader->placed.image;
  const Section *section = &image->sections.items[index];
  for (uint64_t offset = 0; offset + 4 <= section->size && !listing_is_full(listing);) {
    uint32_t size;
    Entry entry = {.instruction = decode_bytes(&reader->decoder, section->bytes + offset,
                                               section->size - offset, &size),
                   .origin.encoded = true,
                   .label = NONE,
                   .serial = listing->entries.count,
                   .starts_section = offset == 0,
                   .is_zero = image->is_linked && !image_number(section->bytes + offset, 4)};
    entry.instruction.location.file = reader->assembly->path;
    // The linker will write to this very place.
    if (section_relocation_in(section, &(Slot){.offset = offset, .size = size}))
      entry.instruction.flags |= INSTRUCTION_BOUNDARY;
    APPEND(listing->arena, &listing->entries, entry);
    APPEND(reader->arena, &reader->assembly->extents, (Extent){index, size, offset});
    offset += size;
  }
}

// A relative relocation in code is a branch's, or is part of an offset from s_getpc_b64.
static void label_relocations(Reader *reader, const Section *section) {
  for (uint32_t i = 0; !section->is_inert && i < section->relocations.count; i++) {
    const Relocation *relocation = &section->relocations.items[i];
    if (section->is_code && relocation_is_relative(relocation))
      continue;
    for (size_t k = 0; k < COUNT_OF(relocation->leads); k++) {
      Address target = {relocation->symbol.section, relocation->symbol.offset +
                                                        (uint64_t)relocation->addend -
                                                        relocation->leads[k]};
      if (placed_entry_at(&reader->placed, target) != NONE)
        placed_add_label(&reader->placed, target, true);
    }
  }
}

static bool read_code(Reader *reader) {
  Listing *listing = &reader->listing;
  const Image *image = reader->placed.image;
  for (uint32_t i = 0; i < image->sections.count; i++)
    if (image->sections.items[i].is_code)
      disassemble_section(reader, i);
  placed_fill(&reader->placed, reader->assembly->extents);
  placed_label_targets(&reader->placed);
  for (uint32_t i = 0; i < image->sections.count; i++)
    label_relocations(reader, &image->sections.items[i]);
  for (uint32_t i = 0; i < image->symbols.count; i++) {
    const Symbol *symbol = &image->symbols.items[i];
    uint32_t position =
        placed_entry_at(&reader->placed, (Address){symbol->section, symbol->offset});
    if (position != NONE)
      APPEND(listing->arena, &listing->labels,
             (Label){.name = arena_string(reader->arena, symbol->name, strlen(symbol->name)),
                     .position = position,
                     .is_function = symbol->is_function,
                     .is_exported = symbol->is_global});
  }
  return listing_finish(listing, &reader->decoder, reader->assembly, reader->diagnostics);
}

static bool read_object(Reader *reader, Reading reading) {
  Assembly *assembly = reader->assembly;
  Location file = {.file = assembly->path};
  Elf elf = elf_read(reader->listing.arena, assembly->path, assembly->object, assembly->object_size,
                     &reader->listing, reader->diagnostics);
  if (!elf.image)
    return false;
  reader->placed = (Placed){reader->arena, &reader->listing, elf.image};
  const char *cpu = reading.cpu, *own = elf_target_id(reader->arena, assembly->object);
  if (!cpu && !own)
    return diagnose(
        reader->diagnostics, SEVERITY_ERROR, file,
        "expected an AMDGPU object file, but its processor is not one from gfx908 to gfx1250");
  // One processor's encodings mean other instructions, or none, on another.
  if (cpu && own && !cpu_runs(cpu_name(reader->arena, cpu), cpu_name(reader->arena, own)))
    return diagnose(reader->diagnostics, SEVERITY_ERROR, file,
                    "expected an object for %s, found one for %s", cpu,
                    cpu_name(reader->arena, own));
  if (!decoder_open(&reader->decoder, reader->arena, assembly, "amdgcn-amd-amdhsa",
                    cpu_choose(reader->arena, cpu, own),
                    reading.wave_size ? reading.wave_size : elf.wave_size, reader->diagnostics))
    return false;
  bool loaded = read_code(reader);
  decoder_close(&reader->decoder);
  return loaded;
}

Assembly *object_load(Arena *arena, const char *path, const char *bytes, size_t length,
                      Reading reading, Diagnostics *diagnostics) {
  Reader reader = {.arena = arena,
                   .assembly = NEW(arena, Assembly, 1),
                   .diagnostics = diagnostics,
                   .listing = {arena_scratch(arena), .may_be_empty = reading.may_be_empty}};
  *reader.assembly = (Assembly){.path = path, .object = bytes, .object_size = length};
  bool loaded = read_object(&reader, reading);
  arena_destroy(reader.listing.arena);
  return loaded ? reader.assembly : NULL;
}
