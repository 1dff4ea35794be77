// Assembles a loaded file, and finds its instructions in the result.
#include "execute/memory/conflicts.h"
#include "load/assembly/assembly.h"
#include "load/assembly/elf.h"
#include "load/assembly/source.h"
#include "machine/gpu.h"

#include <stdlib.h>

typedef struct Assembler {
  Arena *arena;
  Diagnostics *diagnostics;
  const char *object;
  size_t size;
  ExtentList extents;
} Assembler;

// Loading has already reported the warnings.
static void take_error(void *context, const McMessage *message) {
  if (message->is_error)
    source_report(((Assembler *)context)->diagnostics, message);
}

static void take_object(void *context, const char *bytes, size_t size, const McExtent *extents,
                        size_t count) {
  Assembler *assembler = context;
  assembler->object = COPY(assembler->arena, char, bytes, size);
  assembler->size = size;
  for (size_t i = 0; i < count; i++)
    APPEND(assembler->arena, &assembler->extents,
           (Extent){extents[i].section, extents[i].size, extents[i].offset});
}

static Assembler assemble(Arena *arena, const Assembly *assembly, Diagnostics *diagnostics) {
  Arena *scratch = arena_scratch(arena);
  Assembly copy = *assembly;
  Assembler assembler = {.arena = arena, .diagnostics = diagnostics};
  Source source = {0};
  if (source_open(&source, scratch, scratch, &copy, assembly->target_id, diagnostics)) {
    McListener listener = {.context = &assembler, .message = take_error};
    mc_assemble(source.decoder.target, &source.for_llvm, &listener, take_object);
    decoder_close(&source.decoder);
  }
  arena_destroy(scratch);
  return assembler;
}

static int compare_slots(const void *first, const void *second) {
  const Slot *a = first, *b = second;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

static bool place_function(Arena *arena, Image *image, const Assembly *assembly, uint32_t index,
                           ExtentList extents) {
  const Function *function = assembly->functions.items[index];
  for (uint32_t i = 0, block = 0; i < function->instructions.count; i++) {
    uint32_t serial = assembly->serials[index][i];
    block += i == function->blocks.items[block].end;
    if (serial == NONE)
      continue;
    if (serial >= extents.count || extents.items[serial].section >= image->sections.count)
      return false;
    Extent extent = extents.items[serial];
    Section *section = &image->sections.items[extent.section];
    if (!section->bytes || extent.size < 4 || extent.offset + extent.size > section->size)
      return false;
    APPEND(arena, &section->slots,
           (Slot){&function->instructions.items[i], extent.offset, extent.size, index, block});
  }
  return true;
}

const Image *assembly_image(Arena *arena, const Assembly *assembly, Diagnostics *diagnostics) {
  Assembler made = assembly->text ? assemble(arena, assembly, diagnostics)
                                  : (Assembler){.object = assembly->object,
                                                .size = assembly->object_size,
                                                .extents = assembly->extents};
  Image *image =
      made.object ? elf_read(arena, assembly->path, made.object, made.size, NULL, diagnostics).image
                  : NULL;
  if (!image)
    return NULL;
  image->functions = assembly->functions;
  for (uint32_t i = 0; i < assembly->functions.count; i++) {
    if (!place_function(arena, image, assembly, i, made.extents)) {
      diagnose(diagnostics, SEVERITY_ERROR, assembly->functions.items[i]->location,
               "cannot find the instructions of %s in the assembled file",
               assembly->functions.items[i]->name);
      return NULL;
    }
  }
  for (uint32_t i = 0; i < image->sections.count; i++) {
    Section *section = &image->sections.items[i];
    if (section->slots.count) // subsections are not laid out in the text's order
      qsort(section->slots.items, section->slots.count, sizeof(Slot), compare_slots);
  }
  return image;
}

void assembly_mark_conflicts(Arena *arena, const Assembly *assembly) {
  const Machine *machine =
      machine_adapt(arena, machine_find(assembly->cpu), assembly->wave_size, assembly->xnack);
  for (uint32_t i = 0; i < assembly->functions.count; i++)
    conflicts_mark(arena, machine, assembly->functions.items[i], 0);
}

void assembly_place(Arena *arena, const Assembly *assembly) {
  assembly_mark_conflicts(arena, assembly);
  Arena *scratch = arena_scratch(arena);
  Diagnostics unheard = {.arena = scratch};
  ExtentList extents =
      assembly->text ? assemble(scratch, assembly, &unheard).extents : assembly->extents;
  for (uint32_t f = 0; f < assembly->functions.count; f++) {
    const InstructionList *code = &assembly->functions.items[f]->instructions;
    for (uint32_t i = 0; i < code->count; i++) {
      uint32_t serial = assembly->serials[f][i];
      if (serial >= extents.count)
        continue;
      code->items[i].size = (uint8_t)extents.items[serial].size;
      code->items[i].offset = (uint8_t)extents.items[serial].offset;
    }
  }
  arena_destroy(scratch);
}
