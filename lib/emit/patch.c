#include "emit/patch.h"

#include "load/assembly/assembler.h"
#include "load/assembly/assembly.h"
#include "load/assembly/elf.h"
#include "support/text.h"

typedef struct Patcher {
  const Assembly *assembly;
  const Image *image, *padding; // the object; and all the new waits and nops, assembled
  ExtentList padding_extents;
  uint32_t next_padding;
  char *bytes;
} Patcher;

static bool assemble_padding(Arena *arena, Patcher *patcher, const EditScript *scripts,
                             Diagnostics *diagnostics) {
  Text text = {.arena = arena};
  text_print(&text, ".text\n");
  for (uint32_t f = 0; f < patcher->assembly->functions.count; f++)
    for (uint32_t k = 0; k < scripts[f].replacements.count; k++) {
      const InstructionList *code = &scripts[f].replacements.items[k].code;
      for (uint32_t i = 0; i < code->count; i++)
        if (code->items[i].id == NONE)
          text_print(&text, "%s\n", code->items[i].text);
    }
  Assembly snippet = *patcher->assembly;
  snippet.text = text.bytes;
  snippet.length = text.length;
  Assembled made = assembler_run(arena, &snippet, diagnostics);
  patcher->padding_extents = made.extents;
  patcher->padding =
      made.object ? elf_read(arena, snippet.path, made.object, made.size, NULL, diagnostics).image
                  : NULL;
  return patcher->padding;
}

// False if the new code has another size than the old.
static bool patch_region(Patcher *patcher, uint32_t function, const Replacement *replacement) {
  const Assembly *assembly = patcher->assembly;
  const uint32_t *serials = assembly->serials[function];
  Extent first = assembly->extents.items[serials[replacement->first]];
  Extent last = assembly->extents.items[serials[replacement->end - 1]];
  char *section = patcher->bytes + patcher->image->sections.items[first.section].file_offset;
  uint64_t at = first.offset, end = last.offset + last.size;
  for (uint32_t i = 0; i < replacement->code.count; i++) {
    uint32_t id = replacement->code.items[i].id;
    Extent from = id == NONE ? patcher->padding_extents.items[patcher->next_padding++]
                             : assembly->extents.items[serials[id]];
    const Image *source = id == NONE ? patcher->padding : patcher->image;
    if (at + from.size > end)
      return false;
    memcpy(section + at, source->sections.items[from.section].bytes + from.offset, from.size);
    at += from.size;
  }
  return at == end;
}

char *patch_scripts(Arena *arena, const Assembly *assembly, const EditScript *scripts,
                    Diagnostics *diagnostics) {
  Arena *scratch = arena_scratch(arena);
  Patcher patcher = {
      assembly,
      elf_read(scratch, assembly->path, assembly->object, assembly->object_size, NULL, diagnostics)
          .image,
      .bytes = COPY(arena, char, assembly->object, assembly->object_size)};
  bool done = patcher.image && assemble_padding(scratch, &patcher, scripts, diagnostics);
  for (uint32_t f = 0; f < assembly->functions.count; f++)
    for (uint32_t k = 0; done && k < scripts[f].replacements.count; k++)
      done = patch_region(&patcher, f, &scripts[f].replacements.items[k]) ||
             diagnose(diagnostics, SEVERITY_ERROR, assembly->functions.items[f]->location,
                      "the new code does not fill the old bytes exactly");
  arena_destroy(scratch);
  return done ? patcher.bytes : NULL;
}

static const Assembly *reload(Arena *arena, const Assembly *assembly, const EditScript *scripts,
                              Diagnostics *diagnostics) {
  const char *bytes = patch_scripts(arena, assembly, scripts, diagnostics);
  return bytes ? object_load(arena, assembly->path, bytes, assembly->object_size,
                             reading_of(assembly), diagnostics)
               : NULL;
}

const Assembler patching_assembler = {assembly_place, reload, assembly_image};
