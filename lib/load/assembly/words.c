#include "load/assembly/words.h"

#include "load/assembly/assembler.h"
#include "load/assembly/elf.h"
#include "load/assembly/targets.h"
#include "program/address.h"
#include "support/names.h"

enum { WORD = 4, LONGEST_INSTRUCTION = 20 };

// What the labels above an entry say of it.
enum { MARK_LABEL = 1, MARK_CODE = 2, MARK_TABLE = 4 };

typedef struct Sweep {
  const Listing *old;
  Decoder *decoder;
  const Image *image;
  ExtentList old_extents, extents;
  uint8_t *marks;      // by old entry
  uint32_t *positions; // likewise: the new entry that holds it
  Names targets;       // of the branches by a distance so far
  EntryList entries;
  bool reached; // control gets to the next entry, or an instruction in numbers stands above it
} Sweep;

static bool is_number(const Entry *entry) {
  return entry->instruction.opcode->operation == OP_DATA && entry->serial != NONE;
}

// Numbers are code too where they lead from a label to an instruction that nothing else reaches.
static void mark_leading_numbers(const Listing *listing, uint8_t *marks) {
  uint32_t start = NONE;
  for (uint32_t i = 0; i < listing->entries.count; i++) {
    const Entry *entry = &listing->entries.items[i];
    if (!i || marks[i] || entry->starts_section)
      start = is_number(entry) ? i : NONE;
    if (is_number(entry))
      continue;
    if (start != NONE && entry->serial != NONE)
      marks[start] |= MARK_CODE;
    start = NONE;
  }
}

// A file that declares no function starts with one, unless code names a table there.
static bool starts_with_code(const Listing *listing, const uint8_t *marks) {
  for (uint32_t i = 0; i < listing->labels.count; i++)
    if (listing->labels.items[i].is_function)
      return false;
  for (uint32_t i = 0; i < listing->mentions.count; i++)
    if (!listing->labels.items[listing->mentions.items[i].label].position)
      return marks[0] & MARK_CODE;
  return true;
}

static uint8_t *mark_labels(const Listing *listing) {
  uint8_t *marks = NEW(listing->arena, uint8_t, listing->entries.count + 1);
  Names kernels = {.arena = listing->arena};
  for (uint32_t i = 0; i < listing->facts.count; i++)
    names_set(&kernels, listing->facts.items[i].kernel, i);
  for (uint32_t i = 0; i < listing->labels.count; i++) {
    const Label *label = &listing->labels.items[i];
    if (label->position != NONE)
      marks[label->position] |=
          MARK_LABEL | (label->is_stored || label->is_exported ? MARK_TABLE : 0) |
          (label->is_function || names_find(&kernels, label->name) != NONE ? MARK_CODE : 0);
  }
  for (uint32_t i = 0; i < listing->mentions.count; i++) {
    Mention mention = listing->mentions.items[i];
    uint32_t position = listing->labels.items[mention.label].position;
    const Opcode *opcode = listing->entries.items[mention.entry].instruction.opcode;
    if (position != NONE)
      marks[position] |= opcode_has(opcode, TRAIT_BRANCH | TRAIT_CALL) ? MARK_CODE : MARK_TABLE;
  }
  marks[0] |= starts_with_code(listing, marks) ? MARK_CODE : 0;
  mark_leading_numbers(listing, marks);
  return marks;
}

static bool needs_sweep(const Listing *listing, const uint8_t *marks) {
  bool falls = false;
  for (uint32_t i = 0; i < listing->entries.count; i++) {
    const Entry *entry = &listing->entries.items[i];
    const Opcode *opcode = entry->instruction.opcode;
    falls = (falls && !entry->starts_section) || marks[i] & MARK_CODE;
    if (entry->origin.encoded || (falls && is_number(entry)))
      return true;
    if (opcode->operation != OP_DATA && !opcode_has(opcode, TRAIT_META))
      falls = !opcode_has(opcode, TRAIT_NO_FALL_THROUGH);
  }
  return false;
}

static Extent extent_of(const Sweep *sweep, uint32_t index) {
  return sweep->old_extents.items[sweep->old->entries.items[index].serial];
}

static const char *address_key(const Sweep *sweep, uint32_t section, uint64_t offset) {
  return arena_format(sweep->old->arena, "%u %llu", section, (unsigned long long)offset);
}

static void add(Sweep *sweep, Entry entry, Extent extent) {
  const Section *section = &sweep->image->sections.items[extent.section];
  uint64_t target = 0;
  if (entry.origin.encoded &&
      address_of_branch(section, &(Slot){&entry.instruction, extent.offset, .size = extent.size},
                        &target))
    names_set(&sweep->targets, address_key(sweep, extent.section, target), 0);
  entry.serial = sweep->extents.count;
  APPEND(sweep->decoder->arena, &sweep->extents, extent);
  APPEND(sweep->old->arena, &sweep->entries, entry);
}

// Where the numbers end that adjoin entry `index` with no label between, if an instruction at
// `offset` could reach so far.
static uint64_t run_end(const Sweep *sweep, uint32_t index, uint64_t offset) {
  Extent first = extent_of(sweep, index);
  uint64_t end = first.offset + first.size;
  for (index++;
       index < sweep->old->entries.count && end < offset + LONGEST_INSTRUCTION &&
       is_number(&sweep->old->entries.items[index]) && !sweep->marks[index] &&
       extent_of(sweep, index).section == first.section && extent_of(sweep, index).offset == end;
       index++)
    end += extent_of(sweep, index).size;
  return end;
}

// Decodes from entry `index` until an instruction ends with an entry, and returns the next one.
static uint32_t decode_from(Sweep *sweep, uint32_t index) {
  Extent extent = extent_of(sweep, index);
  const Section *section = &sweep->image->sections.items[extent.section];
  for (uint32_t passed = 0;; passed = (uint32_t)(extent.offset - extent_of(sweep, index).offset)) {
    Entry entry = sweep->old->entries.items[index];
    uint64_t room = run_end(sweep, index, extent.offset) - extent.offset;
    entry.starts_section &= !passed;
    entry.origin.encoded = true;
    if (!passed)
      sweep->positions[index] = sweep->entries.count;
    Location location = entry.instruction.location;
    entry.instruction =
        decode_bytes(sweep->decoder, section->bytes + extent.offset, room, &extent.size);
    entry.instruction.location = location;
    entry.is_zero = extent.size == WORD && !image_number(section->bytes + extent.offset, WORD);
    add(sweep, entry, extent);
    extent.offset += extent.size;
    while (extent_of(sweep, index).offset + extent_of(sweep, index).size < extent.offset)
      sweep->positions[++index] = sweep->entries.count - 1;
    if (extent_of(sweep, index).offset + extent_of(sweep, index).size == extent.offset)
      return index + 1;
  }
}

static bool is_target(const Sweep *sweep, uint32_t index) {
  Extent extent = extent_of(sweep, index);
  return sweep->targets.count &&
         names_find(&sweep->targets, address_key(sweep, extent.section, extent.offset)) != NONE;
}

// Below an end, numbers go on as code only if that end was in numbers too, since a computed jump
// may lead there; and only down to a label whose address is taken, which may be a table's.
static void sweep_entries(Sweep *sweep) {
  const Entry *old = sweep->old->entries.items;
  bool falls = false;
  for (uint32_t i = 0; i < sweep->old->entries.count;) {
    falls &= !old[i].starts_section;
    sweep->reached &= falls || !(old[i].starts_section || sweep->marks[i] & MARK_TABLE);
    sweep->reached |= sweep->marks[i] & MARK_CODE;
    const Opcode *opcode = old[i].instruction.opcode;
    if (is_number(&old[i]) && (sweep->reached || is_target(sweep, i))) {
      i = decode_from(sweep, i);
      opcode = sweep->entries.items[sweep->entries.count - 1].instruction.opcode;
      sweep->reached = true;
      falls = !opcode_has(opcode, TRAIT_NO_FALL_THROUGH);
      continue;
    }
    sweep->positions[i] = sweep->entries.count;
    Entry entry = old[i];
    entry.serial = NONE;
    if (opcode->operation == OP_DATA || old[i].serial == NONE) {
      APPEND(sweep->old->arena, &sweep->entries, entry);
    } else {
      add(sweep, entry, extent_of(sweep, i));
      sweep->reached = falls = !opcode_has(opcode, TRAIT_NO_FALL_THROUGH);
    }
    i++;
  }
  sweep->positions[sweep->old->entries.count] = sweep->entries.count;
}

static void renumber(Listing *listing, const uint32_t *positions) {
  for (uint32_t i = 0; i < listing->labels.count; i++)
    if (listing->labels.items[i].position != NONE)
      listing->labels.items[i].position = positions[listing->labels.items[i].position];
  for (uint32_t i = 0; i < listing->mentions.count; i++)
    listing->mentions.items[i].entry = positions[listing->mentions.items[i].entry];
  for (uint32_t i = 0; i < listing->hints.count; i++)
    listing->hints.items[i].position = positions[listing->hints.items[i].position];
}

// Conditions on addresses can make the assembler see other statements than the parser did.
static bool extents_agree(const Listing *listing, const Image *image, ExtentList extents) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < listing->entries.count; i++)
    count += listing->entries.items[i].serial != NONE;
  for (uint32_t i = 0; i < extents.count; i++)
    if (!extents.items[i].size || !image_holds(image, extents.items[i]))
      return false;
  return count == extents.count;
}

bool words_decode(Listing *listing, Decoder *decoder, Assembly *assembly,
                  Diagnostics *diagnostics) {
  if (listing_is_full(listing))
    return true;
  Arena *scratch = listing->arena;
  uint8_t *marks = mark_labels(listing);
  if (!needs_sweep(listing, marks))
    return true;
  Assembled made = assembler_run(scratch, assembly, diagnostics);
  Image *image =
      made.object
          ? elf_read(scratch, assembly->path, made.object, made.size, NULL, diagnostics).image
          : NULL;
  if (!image)
    return false;
  if (!extents_agree(listing, image, made.extents))
    return diagnose(diagnostics, SEVERITY_ERROR, (Location){.file = assembly->path},
                    "cannot find the instructions in the assembled file");
  Sweep sweep = {listing,
                 decoder,
                 image,
                 made.extents,
                 .marks = marks,
                 .positions = NEW(scratch, uint32_t, listing->entries.count + 1),
                 .targets.arena = scratch};
  sweep_entries(&sweep);
  renumber(listing, sweep.positions);
  listing->entries = sweep.entries;
  assembly->extents = sweep.extents;
  Placed placed = {decoder->arena, listing, image};
  placed_fill(&placed, sweep.extents);
  placed_label_targets(&placed);
  return true;
}
