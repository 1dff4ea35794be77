// A kernel with renamed registers may declare more of them, and must declare all that it names.
#include "verify/files/files.h"

#include "machine/gpu.h"
#include "registers/usage.h"

#include <string.h>

// The low six bits of these bytes of a descriptor count registers in blocks, less 1.
enum { BYTE_OF_FIRST_AGPR = 44, BYTE_OF_TOTAL = DESCRIPTOR_RESOURCES_1, COUNT_BITS = 63 };

typedef struct Allotment {
  Address descriptor;
  int32_t first_agpr, total; // 0 if there is no descriptor
} Allotment;

static Allotment allotment_of(const Image *image, const Function *kernel) {
  size_t length = strlen(kernel->name);
  for (uint32_t i = 0; i < image->symbols.count; i++) {
    const Symbol *symbol = &image->symbols.items[i];
    if (strncmp(symbol->name, kernel->name, length) != 0 ||
        strcmp(symbol->name + length, ".kd") != 0 || !image_descriptor_section(image, symbol))
      continue;
    const uint8_t *bytes = image_descriptor_section(image, symbol)->bytes + symbol->offset;
    return (Allotment){{symbol->section, symbol->offset},
                       4 * ((bytes[BYTE_OF_FIRST_AGPR] & COUNT_BITS) + 1),
                       8 * ((bytes[BYTE_OF_TOTAL] & COUNT_BITS) + 1)};
  }
  return (Allotment){0};
}

static bool holds(Allotment allotment, const Function *kernel) {
  Pressure named = usage_allocated(kernel);
  return named.in[POOL_VGPR] <= allotment.first_agpr &&
         allotment.first_agpr + named.in[POOL_AGPR] <= allotment.total;
}

void files_check_allotment(Files *files, const Machine *machine, uint32_t function, bool judges) {
  uint32_t indices[SIDE_COUNT] = {function, files->functions[function]}, waves[SIDE_COUNT];
  Allotment allotments[SIDE_COUNT];
  bool fit = true;
  for (Side side = 0; side < SIDE_COUNT; side++) {
    const Function *kernel = files->images[side]->functions.items[indices[side]];
    int32_t total = (allotments[side] = allotment_of(files->images[side], kernel)).total;
    fit &= !judges || holds(allotments[side], kernel);
    waves[side] = machine_allocated_occupancy(
        machine, kernel, (Pressure){{[POOL_VGPR] = total, [POOL_VECTOR] = total}});
  }
  if (!fit)
    files_object(files, indices[SIDE_NEW], NULL, false,
                 "its registers are renamed, and a descriptor does not allot all that it names");
  else if (judges && waves[SIDE_NEW] < waves[SIDE_OLD])
    files_object(files, indices[SIDE_NEW], NULL, false,
                 "its registers leave room for %u waves on a SIMD, and it may be launched with %u",
                 waves[SIDE_NEW], waves[SIDE_OLD]);
  if (allotments[SIDE_OLD].total)
    APPEND(files->scratch, &files->renamed, allotments[SIDE_OLD].descriptor);
}

bool files_may_differ(const Files *files, Address old, uint8_t bits) {
  for (uint32_t i = 0; !(bits & ~COUNT_BITS) && i < files->renamed.count; i++) {
    Address start = files->renamed.items[i];
    if (start.section == old.section && (old.offset == start.offset + BYTE_OF_FIRST_AGPR ||
                                         old.offset == start.offset + BYTE_OF_TOTAL))
      return true;
  }
  return false;
}

bool files_may_count_more(const Files *files, const Symbol *old, const Symbol *new) {
  const char *suffix = strrchr(old->name, '.');
  return files->renamed.count && suffix && old->section == NONE && new->section == NONE &&
         new->offset >= old->offset &&
         (strcmp(suffix, ".num_vgpr") == 0 || strcmp(suffix, ".num_agpr") == 0);
}

typedef struct Bytes {
  const uint8_t *at, *end;
} Bytes;

static size_t left_in(Bytes bytes) { return (size_t)(bytes.end - bytes.at); }

// An integer of MessagePack, of up to 16 bits; else NONE.
static uint32_t take_count(Bytes *bytes) {
  enum { FIRST_TAG = 0x80, ONE_BYTE = 0xcc, TWO_BYTES = 0xcd };
  uint32_t tag = left_in(*bytes) ? *bytes->at++ : FIRST_TAG, value = 0;
  size_t size = tag == ONE_BYTE ? 1 : tag == TWO_BYTES ? 2 : 0;
  if (!size || size > left_in(*bytes))
    return tag < FIRST_TAG ? tag : NONE;
  while (size--)
    value = value << 8 | *bytes->at++;
  return value;
}

static bool same_but_counts(Bytes old, Bytes new) {
  static const char vgprs[] = "\xab.vgpr_count", agprs[] = "\xab.agpr_count";
  while (left_in(old) && left_in(new)) {
    bool is_key = left_in(old) >= strlen(vgprs) && (memcmp(old.at, vgprs, strlen(vgprs)) == 0 ||
                                                    memcmp(old.at, agprs, strlen(agprs)) == 0);
    size_t size = is_key ? strlen(vgprs) : 1;
    if (left_in(new) < size || memcmp(old.at, new.at, size) != 0)
      return false;
    old.at += size;
    new.at += size;
    uint32_t was = is_key ? take_count(&old) : 0, is = is_key ? take_count(&new) : 0;
    if (is == NONE || is < was)
      return false;
  }
  return !left_in(old) && !left_in(new);
}

// An ELF note has the sizes of its name and of its contents, its type, and then those two.
static bool take_note(Bytes *notes, Bytes *title, Bytes *contents) {
  enum { TYPE = 8, NAME = 12 };
  if (left_in(*notes) < NAME)
    return false;
  uint64_t start = NAME + (image_number(notes->at, 4) + 3) / 4 * 4;
  uint64_t size = image_number(notes->at + 4, 4), end = start + (size + 3) / 4 * 4;
  if (end > left_in(*notes))
    return false;
  *title = (Bytes){notes->at + TYPE, notes->at + start};
  *contents = (Bytes){title->end, title->end + size};
  notes->at += end;
  return true;
}

bool files_metadata_counts_more(const Files *files, const Section *was, const Section *is) {
  if (!files->renamed.count || strcmp(was->name, ".note") != 0 || !was->bytes ||
      was->relocations.count || is->relocations.count)
    return false;
  Bytes old = {was->bytes, was->bytes + was->size}, new = {is->bytes, is->bytes + is->size};
  while (left_in(old) || left_in(new)) {
    Bytes titles[SIDE_COUNT], contents[SIDE_COUNT];
    if (!take_note(&old, &titles[SIDE_OLD], &contents[SIDE_OLD]) ||
        !take_note(&new, &titles[SIDE_NEW], &contents[SIDE_NEW]) ||
        !same_but_counts(titles[SIDE_OLD], titles[SIDE_NEW]) ||
        !same_but_counts(contents[SIDE_OLD], contents[SIDE_NEW]))
      return false;
  }
  return true;
}
