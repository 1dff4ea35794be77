#include "program/image.h"

#include <stdlib.h>
#include <string.h>

bool relocation_is_relative(const Relocation *relocation) {
  enum { REL32 = 4, REL64, GOTPCREL = 7, REL32_HI = 11, REL16 = 14 };
  uint32_t type = relocation->type;
  return type == REL32 || type == REL64 || (type >= GOTPCREL && type <= REL32_HI) || type == REL16;
}

Section *image_descriptor_section(const Image *image, const Symbol *symbol) {
  size_t length = strlen(symbol->name);
  if (symbol->section == NONE || length <= 3 || strcmp(symbol->name + length - 3, ".kd") != 0)
    return NULL;
  Section *section = &image->sections.items[symbol->section];
  return section->bytes && symbol->offset < section->size &&
                 section->size - symbol->offset >= DESCRIPTOR_SIZE
             ? section
             : NULL;
}

bool image_holds(const Image *image, Extent extent) {
  return extent.section < image->sections.count && image->sections.items[extent.section].bytes &&
         extent.offset + extent.size <= image->sections.items[extent.section].size;
}

static int compare_slots(const void *first, const void *second) {
  const Slot *a = first, *b = second;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

void image_sort_slots(Image *image) {
  for (uint32_t i = 0; i < image->sections.count; i++) {
    Section *section = &image->sections.items[i];
    if (section->slots.count)
      qsort(section->slots.items, section->slots.count, sizeof(Slot), compare_slots);
  }
}

// Each of the items has an offset, `field` bytes from its start, and they are in its order.
static uint32_t first_from(const void *items, uint32_t count, size_t size, size_t field,
                           uint64_t offset) {
  uint32_t low = 0;
  for (uint32_t high = count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (*(const uint64_t *)((const char *)items + middle * size + field) < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

uint32_t section_slot_from(const Section *section, uint64_t offset) {
  return first_from(section->slots.items, section->slots.count, sizeof(Slot),
                    offsetof(Slot, offset), offset);
}

uint32_t section_relocation_from(const Section *section, uint64_t offset) {
  return first_from(section->relocations.items, section->relocations.count, sizeof(Relocation),
                    offsetof(Relocation, offset), offset);
}

const Relocation *section_relocation_in(const Section *section, const Slot *slot) {
  uint32_t index = section_relocation_from(section, slot->offset);
  return index < section->relocations.count &&
                 section->relocations.items[index].offset - slot->offset < slot->size
             ? &section->relocations.items[index]
             : NULL;
}

Address image_locate(const Image *image, uint64_t address) {
  for (uint32_t i = 0; i < image->sections.count; i++) {
    const Section *section = &image->sections.items[i];
    if (section->address && address - section->address < section->size)
      return (Address){i, address - section->address};
  }
  return (Address){NONE, address};
}

uint64_t image_number(const uint8_t *bytes, size_t size) {
  uint64_t number = 0;
  while (size-- > 0)
    number = number << 8 | bytes[size];
  return number;
}
