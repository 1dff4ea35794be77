// Assembles a loaded file, and finds its instructions in the result.
#include "execute/memory/conflicts.h"
#include "load/assembly/assembler.h"
#include "load/assembly/assembly.h"
#include "load/assembly/elf.h"
#include "machine/gpu.h"

static bool place_function(Arena *arena, Image *image, const Assembly *assembly, uint32_t index,
                           ExtentList extents) {
  const Function *function = assembly->functions.items[index];
  for (uint32_t i = 0, block = 0; i < function->instructions.count; i++) {
    uint32_t serial = assembly->serials[index][i];
    block += i == function->blocks.items[block].end;
    if (serial == NONE)
      continue;
    if (serial >= extents.count || !image_holds(image, extents.items[serial]))
      return false;
    Extent extent = extents.items[serial];
    APPEND(arena, &image->sections.items[extent.section].slots,
           (Slot){&function->instructions.items[i], extent.offset, extent.size, index, block});
  }
  return true;
}

const Image *assembly_image(Arena *arena, const Assembly *assembly, Diagnostics *diagnostics) {
  Assembled made = assembly->text ? assembler_run(arena, assembly, diagnostics)
                                  : (Assembled){assembly->object, .size = assembly->object_size};
  ExtentList extents = assembly->extents.count ? assembly->extents : made.extents;
  Image *image =
      made.object ? elf_read(arena, assembly->path, made.object, made.size, NULL, diagnostics).image
                  : NULL;
  if (!image)
    return NULL;
  image->functions = assembly->functions;
  for (uint32_t i = 0; i < assembly->functions.count; i++) {
    if (!place_function(arena, image, assembly, i, extents)) {
      diagnose(diagnostics, SEVERITY_ERROR, assembly->functions.items[i]->location,
               "cannot find the instructions of %s in the assembled file",
               assembly->functions.items[i]->name);
      return NULL;
    }
  }
  image_sort_slots(image);
  return image;
}

static void mark_conflicts(Arena *arena, const Assembly *assembly) {
  const Machine *machine =
      machine_adapt(arena, machine_find(assembly->cpu), assembly->wave_size, assembly->xnack);
  for (uint32_t i = 0; i < assembly->functions.count; i++)
    conflicts_mark(arena, machine, assembly->functions.items[i], 0);
}

void assembly_place(Arena *arena, const Assembly *assembly) {
  mark_conflicts(arena, assembly);
  Arena *scratch = arena_scratch(arena);
  Diagnostics unheard = {.arena = scratch};
  ExtentList extents = assembly->extents.count ? assembly->extents
                                               : assembler_run(scratch, assembly, &unheard).extents;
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
