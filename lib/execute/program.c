#include "execute/program.h"

#include "isa/semantics/decode.h"
#include "program/address.h"

// The sections of a file that is not linked each get a region of their own.
#define IMAGE_BASE (1ULL << 46)
#define TABLE_BASE (IMAGE_BASE - (1ULL << 32))
enum { SECTION_BITS = 30 };

enum {
  ABS32_LO = 1,
  ABS32_HI,
  ABS64,
  GOTPCREL = 7,
  GOTPCREL32_LO,
  GOTPCREL32_HI,
  REL32_HI = 11,
  GOTPCREL64 = 15,
};

static uint64_t section_base(const Image *image, uint32_t section) {
  return IMAGE_BASE + (image->is_linked ? image->sections.items[section].address
                                        : (uint64_t)section << SECTION_BITS);
}

static Address locate(const Image *image, uint64_t address) {
  uint64_t offset = address - IMAGE_BASE, section = offset >> SECTION_BITS;
  if (image->is_linked)
    return image_locate(image, offset);
  offset -= section << SECTION_BITS;
  bool is_there = section < image->sections.count && offset < image->sections.items[section].size;
  return (Address){is_there ? (uint32_t)section : NONE, offset};
}

static uint64_t symbol_address(const Image *image, const Symbol *symbol) {
  return symbol->offset + (symbol->section == NONE ? 0 : section_base(image, symbol->section));
}

// `field` is the address of the bytes that it fills in.
static uint64_t relocated(Program *program, const Relocation *relocation, uint64_t field) {
  uint32_t type = relocation->type;
  uint64_t value = symbol_address(program->image, &relocation->symbol);
  if ((type >= GOTPCREL && type <= GOTPCREL32_HI) || type == GOTPCREL64) {
    APPEND(program->arena, &program->offsets, value);
    value = TABLE_BASE + 8ULL * (program->offsets.count - 1);
  }
  value += (uint64_t)relocation->addend;
  value -= relocation_is_relative(relocation) || type == GOTPCREL64 ? field : 0;
  return type == ABS32_HI || type == GOTPCREL32_HI || type == REL32_HI ? value >> 32 : value;
}

// A literal follows the instruction's other words. It is the last constant among the sources.
static void fill_literal(Program *program, Action *action, uint32_t index, const Slot *slot) {
  const Section *section = &program->image->sections.items[index];
  const Relocation *relocation = section_relocation_in(section, slot);
  Term *literal = NULL;
  for (Term *term = action->sources; term < action->sources + action->source_count; term++)
    if (term->kind == TERM_SYMBOL ||
        (relocation && term->kind == TERM_CONSTANT && (!literal || literal->kind != TERM_SYMBOL)))
      literal = term;
  if (!literal)
    return;
  uint32_t size = action->is_scalar && slot->size == 12 ? 8 : slot->size == 4 ? 2 : 4;
  uint64_t at = slot->offset + (size == 2 ? 0 : slot->size - size);
  literal->kind = TERM_CONSTANT;
  literal->value = relocation ? relocated(program, relocation,
                                          section_base(program->image, index) + relocation->offset)
                              : image_number(section->bytes + at, size);
}

static void place_slot(Program *program, Routine *routine, uint32_t index, const Slot *slot) {
  const Section *section = &program->image->sections.items[index];
  uint64_t base = section_base(program->image, index), target;
  size_t at = (size_t)(slot->instruction - routine->function->instructions.items);
  routine->addresses[at] = base + slot->offset;
  routine->ends[at] = base + slot->offset + slot->size;
  const Relocation *relocation = section_relocation_in(section, slot);
  if (!address_of_branch(section, slot, &target))
    fill_literal(program, &routine->actions[at], index, slot);
  else if (relocation)
    routine->targets[at] =
        symbol_address(program->image, &relocation->symbol) + (uint64_t)relocation->addend;
  else
    routine->targets[at] = base + target;
}

static void count_registers(Program *program, const Instruction *instruction) {
  FOR_EACH_CELL (cell, instruction, OPERAND_READ | OPERAND_WRITE) {
    if (cell < CELL_AGPR)
      program->vgprs = MAXIMUM(program->vgprs, cell + 1);
    else if (cell < CELL_SGPR)
      program->agprs = MAXIMUM(program->agprs, cell + 1 - CELL_AGPR);
  }
}

const Routine *program_routine(Program *program, uint32_t number) {
  if (program->routines[number])
    return program->routines[number];
  Arena *arena = program->arena;
  const Image *image = program->image;
  const Function *function = image->functions.items[number];
  uint32_t count = function->instructions.count;
  Routine *routine = program->routines[number] = NEW(arena, Routine, 1);
  *routine = (Routine){function,
                       number,
                       NEW(arena, Action, count),
                       NEW(arena, uint64_t, count),
                       NEW(arena, uint64_t, count),
                       .targets = NEW(arena, uint64_t, count)};
  for (uint32_t i = 0; i < count; i++) {
    routine->actions[i] = action_decode(&program->decoder, &function->instructions.items[i]);
    count_registers(program, &function->instructions.items[i]);
  }
  for (uint32_t s = 0; s < image->sections.count; s++)
    for (uint32_t i = 0; i < image->sections.items[s].slots.count; i++)
      if (image->sections.items[s].slots.items[i].function == number)
        place_slot(program, routine, s, &image->sections.items[s].slots.items[i]);
  routine->uses = uses_find(arena, function, routine->actions);
  return routine;
}

Program *program_create(Arena *arena, const Image *image, WaitEncoding generation,
                        uint32_t wave_size) {
  Program program = {arena,
                     image,
                     {arena, generation, wave_size, {.arena = arena}},
                     .routines = NEW(arena, Routine *, image->functions.count)};
  return COPY(arena, Program, &program, 1);
}

// Alignment leaves gaps that are no instructions of ours, and that control passes through.
Place program_place(Program *program, uint64_t address) {
  enum { LONGEST_GAP = 256 };
  Address place = locate(program->image, address);
  if (place.section == NONE)
    return (Place){0};
  const Section *section = &program->image->sections.items[place.section];
  uint32_t index = section_slot_from(section, place.offset);
  const Slot *slot = index < section->slots.count ? &section->slots.items[index] : NULL;
  if (!slot || slot->offset - place.offset > LONGEST_GAP ||
      (index && slot[-1].offset + slot[-1].size > place.offset))
    return (Place){0};
  const Routine *routine = program_routine(program, slot->function);
  return (Place){routine, (uint32_t)(slot->instruction - routine->function->instructions.items)};
}

bool program_word(const Program *program, uint64_t address, uint32_t *value) {
  uint64_t entry = (address - TABLE_BASE) / 8;
  if (entry < program->offsets.count) {
    *value = (uint32_t)(program->offsets.items[entry] >> address % 8 * 8);
    return true;
  }
  Address place = locate(program->image, address);
  if (place.section == NONE)
    return false;
  const Section *section = &program->image->sections.items[place.section];
  const Relocation *relocation =
      section_relocation_in(section, &(Slot){.offset = place.offset & ~7ULL, .size = 1});
  if (relocation && relocation->type == ABS64)
    *value = (uint32_t)((symbol_address(program->image, &relocation->symbol) +
                         (uint64_t)relocation->addend) >>
                        place.offset % 8 * 8);
  else
    *value = (uint32_t)image_number(section->bytes ? section->bytes + place.offset : NULL,
                                    section->bytes ? MINIMUM(section->size - place.offset, 4) : 0);
  return true;
}

uint64_t program_stable_address(const Program *program, uint64_t address) {
  Address place = locate(program->image, address);
  if (place.section == NONE)
    return address;
  bool has_bytes = program->image->sections.items[place.section].bytes;
  return IMAGE_BASE + ((uint64_t)has_bytes << SECTION_BITS) + place.offset;
}
