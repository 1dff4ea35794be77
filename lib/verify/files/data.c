// All of a file that is no instruction: descriptors, metadata, tables, symbols, and data among
// code.
#include "verify/files/files.h"

#include "support/names.h"

#include <inttypes.h>
#include <string.h>

void files_pair_sections(Files *files) {
  const Image *old = files->images[SIDE_OLD], *new = files->images[SIDE_NEW];
  Names unpaired = {.arena = files->scratch};
  uint32_t *namesakes = NEW(files->scratch, uint32_t, new->sections.count);
  for (uint32_t i = new->sections.count; i-- > 0;) {
    namesakes[i] = names_find(&unpaired, new->sections.items[i].name);
    names_set(&unpaired, new->sections.items[i].name, i);
  }
  files->sections = NEW(files->scratch, uint32_t, old->sections.count);
  files->compared = NEW(files->scratch, bool, old->sections.count);
  files->unchanged = NEW(files->scratch, bool, old->sections.count);
  for (uint32_t i = 0; i < old->sections.count; i++) {
    const char *name = old->sections.items[i].name;
    files->sections[i] = names_find(&unpaired, name);
    if (files->sections[i] != NONE)
      names_set(&unpaired, name, namesakes[files->sections[i]]);
  }
}

// Such as "byte 4 of k.kd", in the changed file.
static const char *describe(const Files *files, Address address) {
  const Image *image = files->images[SIDE_NEW];
  const char *name = image->sections.items[address.section].name;
  uint64_t start = 0;
  for (uint32_t i = 0; files->objections < MOST_DIFFERENCES && i < image->symbols.count; i++) {
    const Symbol *symbol = &image->symbols.items[i];
    if (symbol->section == address.section && symbol->offset <= address.offset &&
        symbol->offset >= start) {
      name = symbol->name;
      start = symbol->offset;
    }
  }
  return arena_format(files->scratch, "byte %" PRIu64 " of %s%s", address.offset - start, name,
                      strcmp(name, ".note") == 0 ? ", the metadata," : "");
}

static void check_range(Files *files, Address old, Address new, uint64_t size) {
  const Section *was = &files->images[SIDE_OLD]->sections.items[old.section];
  const Section *is = &files->images[SIDE_NEW]->sections.items[new.section];
  const char *path = files->images[SIDE_OLD]->path;
  for (uint64_t i = 0; was->bytes && i < size; i++) {
    uint8_t bits = was->bytes[old.offset + i] ^ is->bytes[new.offset + i];
    if (bits && !files_may_differ(files, (Address){old.section, old.offset + i}, bits)) {
      files_object(files, NONE, NULL, true, "%s is 0x%02x, and was 0x%02x in %s",
                   describe(files, (Address){new.section, new.offset + i}),
                   is->bytes[new.offset + i], was->bytes[old.offset + i], path);
      return;
    }
  }
  uint32_t first = section_relocation_from(was, old.offset);
  uint32_t other = section_relocation_from(is, new.offset);
  uint32_t count = section_relocation_from(was, old.offset + size) - first;
  if (count != section_relocation_from(is, new.offset + size) - other) {
    files_object(files, NONE, NULL, true, "%s has other relocations than in %s", is->name, path);
    return;
  }
  for (uint32_t i = 0; i < count; i++) {
    const Relocation *a = &was->relocations.items[first + i],
                     *b = &is->relocations.items[other + i];
    if (a->offset - old.offset != b->offset - new.offset ||
        !files_same_target(files, a, b, a->leads[0], b->leads[0]) ||
        !files_same_target(files, a, b, a->leads[1], b->leads[1]))
      files_object(files, NONE, NULL, false, "the address at %s does not lead where it did in %s",
                   describe(files, (Address){new.section, b->offset}), path);
  }
}

// Moves `slot` on to the next that has data above it. Past the last slot comes the section's end.
static bool next_gap(const Image *image, const Section *section, uint32_t *slot, Gap *gap) {
  for (; *slot <= section->slots.count; ++*slot) {
    *gap = files_gap_above(image, section, *slot);
    if (gap->begin < gap->end)
      return true;
  }
  return false;
}

static void check_gaps(Files *files, uint32_t index) {
  uint32_t homes[SIDE_COUNT] = {index, files->sections[index]}, slots[SIDE_COUNT] = {0};
  for (;; slots[SIDE_OLD]++, slots[SIDE_NEW]++) {
    Gap gaps[SIDE_COUNT];
    bool found[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
      found[side] = next_gap(files->images[side], &files->images[side]->sections.items[homes[side]],
                             &slots[side], &gaps[side]);
    if (!found[SIDE_OLD] && !found[SIDE_NEW])
      return;
    Address old = {index, gaps[SIDE_OLD].begin}, new = {homes[SIDE_NEW], gaps[SIDE_NEW].begin};
    uint64_t size = gaps[SIDE_OLD].end - old.offset;
    if (found[SIDE_OLD] != found[SIDE_NEW] || size != gaps[SIDE_NEW].end - new.offset ||
        !files_same_place(files, old, new)) {
      files_object(files, NONE, NULL, false, "the data among the code at %s is not as in %s",
                   describe(files, new), files->images[SIDE_OLD]->path);
      return;
    }
    check_range(files, old, new, size);
  }
}

static void check_section(Files *files, uint32_t index) {
  const Image *old = files->images[SIDE_OLD], *new = files->images[SIDE_NEW];
  const Section *was = &old->sections.items[index];
  const Section *is = &new->sections.items[files->sections[index]];
  if (!was->bytes != !is->bytes || was->is_code != is->is_code ||
      (old->is_linked == new->is_linked &&
       (was->flags != is->flags || (is->alignment < was->alignment && !was->is_code))))
    files_object(files, NONE, NULL, true, "%s has another type, flags or alignment than in %s",
                 is->name, old->path);
  else if (was->is_code)
    check_gaps(files, index);
  else if (files_metadata_counts_more(files, was, is))
    return;
  else if (was->size != is->size)
    files_object(files, NONE, NULL, true, "%s has %" PRIu64 " bytes, and had %" PRIu64 " in %s",
                 is->name, is->size, was->size, old->path);
  else
    check_range(files, (Address){index, 0}, (Address){files->sections[index], 0}, was->size);
}

// A linker merges the sections of code. Their instructions have been compared by function.
static bool needs_partner(const Files *files, Side side, uint32_t index) {
  const Section *section = &files->images[side]->sections.items[index];
  if (section->is_inert || !section->size)
    return false;
  uint32_t slot = 0;
  Gap gap;
  return !section->is_code || !section->bytes ||
         files->images[SIDE_OLD]->is_linked == files->images[SIDE_NEW]->is_linked ||
         next_gap(files->images[side], section, &slot, &gap);
}

void files_check_data(Files *files) {
  const Image *old = files->images[SIDE_OLD], *new = files->images[SIDE_NEW];
  if (old->flags != new->flags || old->abi != new->abi)
    files_object(files, NONE, NULL, true,
                 "its target's settings, or its code object version, are not those of %s",
                 old->path);
  bool *paired = NEW(files->scratch, bool, new->sections.count);
  for (uint32_t i = 0; i < old->sections.count; i++) {
    if (!needs_partner(files, SIDE_OLD, i))
      continue;
    if (files->sections[i] == NONE) {
      files_object(files, NONE, NULL, old->is_linked == new->is_linked,
                   "it lacks the section %s of %s", old->sections.items[i].name, old->path);
      continue;
    }
    paired[files->sections[i]] = true;
    check_section(files, i);
  }
  for (uint32_t i = 0; i < new->sections.count; i++)
    if (!paired[i] && needs_partner(files, SIDE_NEW, i))
      files_object(files, NONE, NULL, old->is_linked == new->is_linked,
                   "%s has nothing in a section %s", old->path, new->sections.items[i].name);
}

// A function's size follows from its code. A linker makes a hidden symbol local.
static bool same_symbol(const Files *files, const Symbol *old, const Symbol *new) {
  const Image *image = files->images[SIDE_OLD];
  bool is_code = old->section != NONE && image->sections.items[old->section].is_code;
  return files_same_place(files, (Address){old->section, old->offset},
                          (Address){new->section, new->offset}) &&
         (is_code || old->size == new->size) &&
         (old->attributes == new->attributes || (!old->is_global && !new->is_global) ||
          image->is_linked != files->images[SIDE_NEW]->is_linked);
}

// Local symbols may come, go and be renamed: what uses them has been compared by its bytes.
void files_check_symbols(Files *files) {
  Names names[SIDE_COUNT] = {{.arena = files->scratch}, {.arena = files->scratch}};
  for (Side side = 0; side < SIDE_COUNT; side++)
    for (uint32_t i = 0; i < files->images[side]->symbols.count; i++)
      names_set(&names[side], files->images[side]->symbols.items[i].name, i);
  for (Side side = 0; side < SIDE_COUNT; side++) {
    const Image *image = files->images[side], *other = files->images[!side];
    for (uint32_t i = 0; i < image->symbols.count; i++) {
      const Symbol *symbol = &image->symbols.items[i];
      uint32_t found = names_find(&names[!side], symbol->name);
      if (names_find(&names[side], symbol->name) != i)
        continue;
      if (found == NONE && symbol->is_global)
        files_object(files, NONE, NULL, true, "%s has no symbol %s", other->path, symbol->name);
      if (found == NONE || side == SIDE_NEW)
        continue;
      const Symbol *namesake = &other->symbols.items[found];
      bool is_global = symbol->is_global || namesake->is_global;
      if ((is_global || symbol->section == NONE) && !same_symbol(files, symbol, namesake) &&
          (is_global || !files_may_count_more(files, symbol, namesake)))
        files_object(files, NONE, NULL, is_global,
                     "the symbol %s has another value, size or binding than in %s", symbol->name,
                     image->path);
    }
  }
}
