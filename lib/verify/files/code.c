// Two instructions with one text may still assemble to other bytes, or mean another address.
#include "verify/files/files.h"

#include "isa/operands.h"
#include "program/address.h"

#include <string.h>

static void mark_terms(Files *files, Side side, uint32_t home, uint32_t index) {
  const Section *section = &files->images[side]->sections.items[home];
  const Slot *start = &section->slots.items[index];
  Trail trail = address_follow(files->images[side], home, index);
  for (uint32_t i = 0; !trail.is_lost && i < trail.term_count; i++) {
    const Slot *term = &section->slots.items[trail.terms[i]];
    bool adds = operands_overlap(instruction_result(term->instruction),
                                 instruction_result(start->instruction));
    files->roles[side][term->function][term->instruction->id] |=
        adds ? ROLE_ADDS_OFFSET : ROLE_MAKES_OFFSET;
  }
}

void files_index_code(Files *files, Side side) {
  const Image *image = files->images[side];
  uint32_t count = image->functions.count;
  files->slots[side] = NEW(files->scratch, const Slot **, count);
  files->homes[side] = NEW(files->scratch, uint32_t *, count);
  files->roles[side] = NEW(files->scratch, uint8_t *, count);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t length = image->functions.items[i]->instructions.count;
    files->slots[side][i] = NEW(files->scratch, const Slot *, length);
    files->homes[side][i] = NEW(files->scratch, uint32_t, length);
    files->roles[side][i] = NEW(files->scratch, uint8_t, length);
  }
  for (uint32_t home = 0; home < image->sections.count; home++) {
    const Section *section = &image->sections.items[home];
    for (uint32_t i = 0; i < section->slots.count; i++) {
      const Slot *slot = &section->slots.items[i];
      files->slots[side][slot->function][slot->instruction->id] = slot;
      files->homes[side][slot->function][slot->instruction->id] = home;
      if (section_relocation_in(section, slot))
        files->roles[side][slot->function][slot->instruction->id] |= ROLE_RELOCATED;
      if (address_reads_pc(slot->instruction->opcode))
        mark_terms(files, side, home, i);
    }
  }
}

// An instruction and its partner.
typedef struct Pair {
  Files *files;
  uint32_t function; // the changed one
  const Section *sections[SIDE_COUNT];
  const Slot *slots[SIDE_COUNT];
  uint32_t homes[SIDE_COUNT], roles[SIDE_COUNT];
  bool is_renamed;
} Pair;

static void object(const Pair *pair, bool is_proved, const char *what) {
  const Location *was = &pair->slots[SIDE_OLD]->instruction->location;
  files_object(pair->files, pair->function, pair->slots[SIDE_NEW]->instruction, is_proved,
               "%s at %s:%u", what, was->file, was->line);
}

// Where an address cannot be followed, no instruction that it may reach may have changed.
static void check_unmoved(const Pair *pair, uint32_t old, uint32_t new) {
  Files *files = pair->files;
  const Section *was = &files->images[SIDE_OLD]->sections.items[old];
  const Section *is = &files->images[SIDE_NEW]->sections.items[new];
  if (!files->compared[old]) {
    files->compared[old] = true;
    files->unchanged[old] = was->size == is->size && memcmp(was->bytes, is->bytes, was->size) == 0;
  }
  if (!files->unchanged[old] || files->sections[old] != new)
    object(pair, false,
           "the address that comes of it is not followed, and the code is not byte for byte as");
}

static bool same_trail_target(const Files *files, const struct TrailTarget *old,
                              const struct TrailTarget *new) {
  if (!old->relocation || !new->relocation)
    return files_same_place(files, old->address, new->address);
  return files_same_target(files, old->relocation, new->relocation,
                           (uint64_t)old->relocation->addend - (uint64_t)old->offset,
                           (uint64_t)new->relocation->addend - (uint64_t)new->offset);
}

static bool is_in_code(const Image *image, Address address) {
  return address.section != NONE && image->sections.items[address.section].is_code;
}

static void check_trail(const Pair *pair) {
  const Files *files = pair->files;
  Trail trails[SIDE_COUNT];
  for (Side side = 0; side < SIDE_COUNT; side++)
    trails[side] =
        address_follow(files->images[side], pair->homes[side],
                       (uint32_t)(pair->slots[side] - pair->sections[side]->slots.items));
  const Trail *old = &trails[SIDE_OLD], *new = &trails[SIDE_NEW];
  if (old->is_lost || new->is_lost) {
    check_unmoved(pair, pair->homes[SIDE_OLD], pair->homes[SIDE_NEW]);
    return;
  }
  // A linker has made one target of the two halves.
  for (uint32_t i = 0; i < MAXIMUM(old->target_count, new->target_count); i++) {
    if (!same_trail_target(files, &old->targets[i % old->target_count],
                           &new->targets[i % new->target_count])) {
      object(pair, false, "the offset that is added to it does not lead where it did");
      return;
    }
  }
  Address was = old->targets[0].address, is = new->targets[0].address;
  if ((old->is_indexed || new->is_indexed) && is_in_code(files->images[SIDE_OLD], was) &&
      is_in_code(files->images[SIDE_NEW], is))
    check_unmoved(pair, was.section, is.section);
}

// Returns whether both have one.
static bool check_relocation(const Pair *pair, bool is_branch) {
  const Relocation *old = section_relocation_in(pair->sections[SIDE_OLD], pair->slots[SIDE_OLD]);
  const Relocation *new = section_relocation_in(pair->sections[SIDE_NEW], pair->slots[SIDE_NEW]);
  if (!old && !new)
    return false;
  if (!old || !new || !files_same_target(pair->files, old, new, 0, 0))
    object(pair, false, "its relocation does not name the place that it did");
  else if (relocation_is_relative(old) && !is_branch)
    check_unmoved(pair, pair->homes[SIDE_OLD], pair->homes[SIDE_NEW]);
  return true;
}

static bool same_bytes(const Pair *pair, uint32_t first, uint32_t end) {
  return memcmp(pair->sections[SIDE_OLD]->bytes + pair->slots[SIDE_OLD]->offset + first,
                pair->sections[SIDE_NEW]->bytes + pair->slots[SIDE_NEW]->offset + first,
                end - first) == 0;
}

static void check_pair(const Pair *pair) {
  const Slot *old = pair->slots[SIDE_OLD], *new = pair->slots[SIDE_NEW];
  if (address_reads_pc(old->instruction->opcode))
    check_trail(pair);
  // The trail answers for its terms.
  if (pair->roles[SIDE_OLD] & pair->roles[SIDE_NEW] & (ROLE_ADDS_OFFSET | ROLE_MAKES_OFFSET))
    return;
  Address from = {pair->homes[SIDE_OLD], 0}, to = {pair->homes[SIDE_NEW], 0};
  bool is_branch = address_of_branch(pair->sections[SIDE_OLD], old, &from.offset) &&
                   address_of_branch(pair->sections[SIDE_NEW], new, &to.offset);
  if (!check_relocation(pair, is_branch) && is_branch && !files_same_place(pair->files, from, to))
    object(pair, true, "it goes to another place than");
  if (old->size != new->size ||
      (!pair->is_renamed && !same_bytes(pair, is_branch ? 2 : 0, old->size)))
    object(pair, true, "it assembles to other bytes than");
  if (old->instruction->opcode->operation == OP_ADD_PC)
    check_unmoved(pair, pair->homes[SIDE_OLD], pair->homes[SIDE_NEW]);
}

// A kernel's code starts at a multiple of 256 bytes, and a function may run on into the next.
static void check_ends(Files *files, uint32_t index) {
  uint32_t indices[SIDE_COUNT] = {index, files->functions[index]};
  const Function *functions[SIDE_COUNT];
  Address ends[SIDE_COUNT];
  bool aligned[SIDE_COUNT], runs_on = false;
  for (Side side = 0; side < SIDE_COUNT; side++) {
    functions[side] = files->images[side]->functions.items[indices[side]];
    const Slot **slots = files->slots[side][indices[side]];
    uint32_t first = 0, last = functions[side]->instructions.count - 1;
    while (first < last && !slots[first])
      first++;
    while (first < last && !slots[last])
      last--;
    if (!slots[first])
      return;
    aligned[side] = slots[first]->offset % 256 == 0;
    ends[side] =
        (Address){files->homes[side][indices[side]][last], slots[last]->offset + slots[last]->size};
    runs_on |= !opcode_has(slots[last]->instruction->opcode, TRAIT_NO_FALL_THROUGH);
  }
  const Function *new = functions[SIDE_NEW];
  if (functions[SIDE_OLD]->is_kernel && aligned[SIDE_OLD] && !aligned[SIDE_NEW])
    files_object(files, indices[SIDE_NEW], NULL, true,
                 "it no longer starts at a multiple of 256 bytes");
  if (runs_on && !files_same_place(files, ends[SIDE_OLD], ends[SIDE_NEW]))
    files_object(files, indices[SIDE_NEW], &new->instructions.items[new->instructions.count - 1],
                 true, "control runs on from here into other code than in %s",
                 files->images[SIDE_OLD]->path);
}

bool files_branches_to(const Files *files, uint32_t function, uint32_t block, uint32_t target) {
  const Image *image = files->images[SIDE_NEW];
  const Block *blocks = image->functions.items[function]->blocks.items;
  const Slot **slots = files->slots[SIDE_NEW][function];
  const uint32_t *homes = files->homes[SIDE_NEW][function];
  uint32_t from = blocks[block].end - 1, to = blocks[target].first;
  while (to + 1 < blocks[target].end && !slots[to])
    to++;
  const Section *section = &image->sections.items[homes[from]];
  uint64_t offset = 0;
  return slots[from] && slots[to] && homes[from] == homes[to] &&
         !section_relocation_in(section, slots[from]) &&
         address_of_branch(section, slots[from], &offset) && offset == slots[to]->offset;
}

void files_check_code(Files *files, uint32_t function, const uint32_t *partners,
                      const bool *is_renamed) {
  uint32_t indices[SIDE_COUNT] = {function, files->functions[function]};
  const Function *old = files->images[SIDE_OLD]->functions.items[function];
  Pair pair = {files, .function = indices[SIDE_NEW]};
  for (uint32_t i = 0; i < old->instructions.count; i++) {
    for (Side side = 0; partners[i] != NONE && side < SIDE_COUNT; side++) {
      uint32_t own = side == SIDE_OLD ? i : partners[i];
      pair.slots[side] = files->slots[side][indices[side]][own];
      pair.homes[side] = files->homes[side][indices[side]][own];
      pair.roles[side] = files->roles[side][indices[side]][own];
      pair.sections[side] = &files->images[side]->sections.items[pair.homes[side]];
    }
    pair.is_renamed = is_renamed && is_renamed[i];
    if (partners[i] != NONE && pair.slots[SIDE_OLD] && pair.slots[SIDE_NEW])
      check_pair(&pair);
  }
  check_ends(files, function);
}
