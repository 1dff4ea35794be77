#include "load/assembly/targets.h"

#include "program/address.h"

#include <inttypes.h>
#include <stdlib.h>

void placed_fill(const Placed *placed, ExtentList extents) {
  const Listing *listing = placed->listing;
  for (uint32_t i = 0; i < listing->entries.count; i++) {
    const Entry *entry = &listing->entries.items[i];
    if (entry->serial == NONE)
      continue;
    Extent extent = extents.items[entry->serial];
    APPEND(listing->arena, &placed->image->sections.items[extent.section].slots,
           (Slot){&entry->instruction, extent.offset, .size = extent.size});
  }
  image_sort_slots(placed->image);
}

static uint32_t entry_in(const Placed *placed, const Slot *slot) {
  return (uint32_t)((const Entry *)slot->instruction - placed->listing->entries.items);
}

uint32_t placed_entry_at(const Placed *placed, Address address) {
  if (address.section == NONE)
    return NONE;
  const Section *section = &placed->image->sections.items[address.section];
  uint32_t slot = section_slot_from(section, address.offset);
  return slot < section->slots.count && section->slots.items[slot].offset == address.offset
             ? entry_in(placed, &section->slots.items[slot])
             : NONE;
}

uint32_t placed_add_label(const Placed *placed, Address address, bool is_stored) {
  Listing *listing = placed->listing;
  APPEND(listing->arena, &listing->labels,
         (Label){.name = arena_format(placed->arena, ".L%" PRIx64, address.offset),
                 .position = placed_entry_at(placed, address),
                 .temporary = true,
                 .is_stored = is_stored});
  return listing->labels.count - 1;
}

static uint32_t mention(const Placed *placed, uint32_t entry, Address address) {
  uint32_t label = placed_add_label(placed, address, false);
  APPEND(placed->listing->arena, &placed->listing->mentions, (Mention){entry, label});
  return label;
}

static void label_target(const Placed *placed, uint32_t home, uint32_t index) {
  const Section *section = &placed->image->sections.items[home];
  const Slot *slot = &section->slots.items[index];
  uint32_t entry = entry_in(placed, slot);
  Address target = {home, 0};
  if (address_of_branch(section, slot, &target.offset)) {
    const Relocation *relocation = section_relocation_in(section, slot);
    if (relocation)
      target = (Address){relocation->symbol.section,
                         relocation->symbol.offset + (uint64_t)relocation->addend};
    uint32_t label = mention(placed, entry, target);
    if (opcode_has(slot->instruction->opcode, TRAIT_BRANCH))
      placed->listing->entries.items[entry].label = label;
  } else if (address_reads_pc(slot->instruction->opcode)) {
    Trail trail = address_follow(placed->image, home, index);
    if (!trail.is_lost && placed_entry_at(placed, trail.targets[0].address) != NONE)
      mention(placed, entry, trail.targets[0].address);
  }
}

static int compare_mentions(const void *first, const void *second) {
  const Mention *a = first, *b = second;
  if (a->entry != b->entry)
    return a->entry < b->entry ? -1 : 1;
  return (a->label > b->label) - (a->label < b->label);
}

void placed_label_targets(const Placed *placed) {
  Listing *listing = placed->listing;
  for (uint32_t home = 0; home < placed->image->sections.count; home++) {
    const Section *section = &placed->image->sections.items[home];
    for (uint32_t i = 0; i < section->slots.count; i++)
      if (listing->entries.items[entry_in(placed, &section->slots.items[i])].origin.encoded)
        label_target(placed, home, i);
  }
  if (listing->mentions.count)
    qsort(listing->mentions.items, listing->mentions.count, sizeof(Mention), compare_mentions);
}
