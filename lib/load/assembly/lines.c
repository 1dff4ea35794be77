// Gives instructions their lines in the source. Inlined code has a line in each function on the way
// down to it. An author cannot act on the one in a library's header, so the line chosen is the
// innermost in a file that holds a function of its own or a loop.
#include "llvm-plugin/bridge/mc/debug.h"
#include "load/assembly/assembly.h"
#include "load/sandbox.h"
#include "support/names.h"

#include <string.h>

// Ranges may overlap without bound, and real code is inlined less deeply than this.
enum { MOST_DEPTH = 256 };

typedef struct Range {
  uint32_t first, end; // in Finder.slots
  const Location *place;
} Range;

typedef struct Finder {
  Arena *arena, *scratch;
  const Image *image;
  LIST(Slot) slots;      // of all sections
  uint32_t *first_slots; // by section
  uint64_t work_left;
  Names files; // indices of `names`
  StringList names;
  LIST(Range) ranges;
} Finder;

static const char *keep_name(Finder *finder, const char *name) {
  uint32_t index = names_find(&finder->files, name);
  if (index != NONE)
    return finder->names.items[index];
  name = arena_string(finder->arena, name, strlen(name));
  names_set(&finder->files, name, finder->names.count);
  APPEND(finder->scratch, &finder->names, name);
  return name;
}

static void take_range(void *context, const McSourceRange *from) {
  Finder *finder = context;
  const Image *image = finder->image;
  Address start =
      image->is_linked ? image_locate(image, from->begin) : (Address){from->section, from->begin};
  if (!from->line || from->end <= from->begin || start.section >= image->sections.count)
    return;
  const Section *section = &image->sections.items[start.section];
  uint32_t first = section_slot_from(section, start.offset);
  uint32_t end = section_slot_from(section, start.offset + (from->end - from->begin));
  if (end <= first || end - first > finder->work_left)
    return;
  finder->work_left -= end - first;
  Location place = {keep_name(finder, from->file), from->line, from->column};
  uint32_t base = finder->first_slots[start.section];
  APPEND(finder->scratch, &finder->ranges,
         (Range){base + first, base + end, COPY(finder->arena, Location, &place, 1)});
}

static bool closes_loop(const Image *image, const Slot *slot) {
  const Function *function = image->functions.items[slot->function];
  const Block *block = &function->blocks.items[slot->block];
  if (block->loop == NONE || !opcode_has(slot->instruction->opcode, TRAIT_BRANCH))
    return false;
  for (uint32_t i = 0; i < block->successors.count; i++)
    if (block->successors.items[i] == function->loops.items[block->loop].header)
      return true;
  return false;
}

// By file.
static const bool *find_own_files(const Finder *finder) {
  bool *is_own = NEW(finder->scratch, bool, finder->names.count);
  const Location **innermost = NEW(finder->scratch, const Location *, finder->slots.count);
  for (uint32_t k = 0; k < finder->ranges.count; k++) {
    Range range = finder->ranges.items[k];
    // A row may run on past the end of its call, so only its first instruction counts.
    is_own[names_find(&finder->files, range.place->file)] |= !innermost[range.first];
    for (uint32_t i = range.first; i < range.end; i++)
      innermost[i] = range.place;
  }
  for (uint32_t i = 0; i < finder->slots.count; i++)
    if (innermost[i] && closes_loop(finder->image, &finder->slots.items[i]))
      is_own[names_find(&finder->files, innermost[i]->file)] = true;
  return is_own;
}

static void assign(const Finder *finder) {
  const bool *is_own = find_own_files(finder);
  for (uint32_t k = 0; k < finder->ranges.count; k++) {
    Range range = finder->ranges.items[k];
    if (!is_own[names_find(&finder->files, range.place->file)])
      continue;
    for (const Slot *slot = finder->slots.items + range.first;
         slot < finder->slots.items + range.end; slot++)
      finder->image->functions.items[slot->function]
          ->instructions.items[slot->instruction->id]
          .source = range.place;
  }
}

static bool has_line_table(const Image *image) {
  for (uint32_t i = 0; i < image->sections.count; i++)
    if (strcmp(image->sections.items[i].name, ".debug_line") == 0)
      return true;
  return false;
}

static void drop_range(void *context, const McSourceRange *range) { (void)context, (void)range; }

// LLVM's reader crashes on some damaged DWARF, which should cost only the lines. So a child tries
// it first.
static bool is_readable(Arena *scratch, const Image *image) {
  Child child;
  if (!sandbox_start(&child))
    return true;
  if (child.id)
    return child_wait(&child, &(Text){.arena = scratch}) == CHILD_ANSWERED;
  mc_read_lines(image->bytes, image->size, drop_range, NULL);
  child_answer(&child, "", 0);
}

void assembly_find_lines(Arena *arena, const Assembly *assembly) {
  if (assembly->text && !assembly->included.count && !strstr(assembly->text, ".loc"))
    return;
  Arena *scratch = arena_scratch(arena);
  Diagnostics unheard = {.arena = scratch};
  const Image *image = assembly_image(scratch, assembly, &unheard);
  if (image && has_line_table(image) && is_readable(scratch, image)) {
    Finder finder = {arena, scratch, image,
                     .first_slots = NEW(scratch, uint32_t, image->sections.count),
                     .files.arena = scratch};
    for (uint32_t k = 0; k < image->sections.count; k++) {
      finder.first_slots[k] = finder.slots.count;
      for (uint32_t i = 0; i < image->sections.items[k].slots.count; i++)
        APPEND(scratch, &finder.slots, image->sections.items[k].slots.items[i]);
    }
    finder.work_left = (uint64_t)MOST_DEPTH * finder.slots.count;
    mc_read_lines(image->bytes, image->size, take_range, &finder);
    assign(&finder);
  }
  arena_destroy(scratch);
}
