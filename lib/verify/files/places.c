// Code that has changed its size has moved, so two addresses are compared by what stands there.
#include "verify/files/files.h"

#include <string.h>

// Assemblers align with s_nop 0, compilers end with s_code_end, and linkers fill with zeros.
static bool is_padding(const Image *image, const Section *section, uint64_t offset) {
  uint64_t word = image_number(section->bytes + offset, 4);
  return word == 0xbf800000 || word == 0xbf9f0000 || (word == 0 && image->is_linked);
}

Gap files_gap_above(const Image *image, const Section *section, uint32_t slot) {
  const Slot *slots = section->slots.items;
  Gap gap = {0, section->size};
  if (slots && slot)
    gap.begin = slots[slot - 1].offset + slots[slot - 1].size;
  if (slots && slot < section->slots.count)
    gap.end = slots[slot].offset;
  while (gap.begin + 4 <= gap.end && is_padding(image, section, gap.end - 4))
    gap.end -= 4;
  while (gap.begin + 4 <= gap.end && is_padding(image, section, gap.begin))
    gap.begin += 4;
  return gap;
}

typedef struct Spot {
  const Section *section;
  const Slot *slot; // that holds it or follows it; NULL at the section's end
  bool is_data;     // between two instructions
  uint64_t depth;   // in that data, or in the slot's block
} Spot;

static bool same_block(const Slot *a, const Slot *b) {
  return a->function == b->function && a->block == b->block;
}

static Spot spot_at(const Image *image, Address address) {
  const Section *section = &image->sections.items[address.section];
  const Slot *slots = section->slots.items;
  uint32_t index = section_slot_from(section, address.offset);
  if (index && address.offset - slots[index - 1].offset < slots[index - 1].size)
    index--;
  Spot spot = {section, .slot = index < section->slots.count ? &slots[index] : NULL};
  if (!spot.slot || address.offset < spot.slot->offset) {
    Gap gap = files_gap_above(image, section, index);
    spot.is_data = gap.begin < gap.end && address.offset < gap.end;
    spot.depth = spot.is_data ? address.offset - gap.begin : 0;
    if (spot.is_data || !spot.slot)
      return spot;
  }
  uint64_t offset = MAXIMUM(address.offset, spot.slot->offset);
  while (spot.slot > slots && same_block(spot.slot, spot.slot - 1))
    spot.slot--;
  spot.depth = offset - spot.slot->offset;
  return spot;
}

static uint64_t block_size(Spot spot) {
  const Slot *last = spot.slot, *end = spot.section->slots.items + spot.section->slots.count;
  while (last + 1 < end && same_block(last, last + 1))
    last++;
  return last->offset + last->size - spot.slot->offset;
}

bool files_same_place(const Files *files, Address old, Address new) {
  if (old.section == NONE || new.section == NONE)
    return old.section == new.section && old.offset == new.offset;
  const Section *was = &files->images[SIDE_OLD]->sections.items[old.section];
  const Section *is = &files->images[SIDE_NEW]->sections.items[new.section];
  bool is_paired = files->sections[old.section] == new.section;
  if (!was->is_code || !is->is_code || old.offset > was->size || new.offset > is->size)
    return is_paired && old.offset == new.offset && was->size == is->size;
  Spot a = spot_at(files->images[SIDE_OLD], old), b = spot_at(files->images[SIDE_NEW], new);
  if (a.is_data != b.is_data || a.depth != b.depth)
    return false;
  if (!a.slot || !b.slot)
    return !a.slot && !b.slot && is_paired;
  const uint32_t *blocks = files->blocks[a.slot->function];
  if (files->functions[a.slot->function] != b.slot->function ||
      (blocks ? blocks[a.slot->block] : a.slot->block) != b.slot->block)
    return false;
  // Only from its start is a reordered block known to do the same.
  return a.is_data || !a.depth ||
         (block_size(a) == block_size(b) &&
          memcmp(was->bytes + a.slot->offset, is->bytes + b.slot->offset, block_size(a)) == 0);
}

bool files_same_target(const Files *files, const Relocation *old, const Relocation *new,
                       uint64_t old_lead, uint64_t new_lead) {
  const Symbol *a = &old->symbol, *b = &new->symbol;
  // Another file may supply a global symbol, so its name counts too.
  bool by_name = a->section == NONE || b->section == NONE ||
                 ((a->is_global || b->is_global) &&
                  files->images[SIDE_OLD]->is_linked == files->images[SIDE_NEW]->is_linked);
  return old->type == new->type && (!by_name || strcmp(a->name, b->name) == 0) &&
         files_same_place(files,
                          (Address){a->section, a->offset + (uint64_t)old->addend - old_lead},
                          (Address){b->section, b->offset + (uint64_t)new->addend - new_lead});
}
