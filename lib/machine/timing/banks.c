#include "machine/timing/banks.h"

#include "machine/timing/descriptors.h"

#include <string.h>

// The lanes of each phase, in a half of 32. They are runs unless a row lists them.
static const uint32_t crossed_eights[] = {0x00F0000F, 0x000F00F0, 0xF0000F00, 0x0F00F000};
static const uint32_t crossed_sixteens[] = {0x0FF0F00F, 0xF00F0FF0};

typedef struct Phases {
  uint32_t architectures; // a set
  bool writes;
  uint32_t bytes; // of a lane
  uint32_t banks, lanes;
  const uint32_t *listed;
} Phases;

#define ON(architecture) (1U << ARCHITECTURE_##architecture)

// As measured or documented; docs/running.md names the sources.
static const Phases published[] = {
    {ON(GFX942) | ON(GFX11) | ON(GFX120), false, 4, 32, 32, NULL},
    {ON(GFX942) | ON(GFX11) | ON(GFX120), false, 8, 32, 16, NULL},
    {ON(GFX942) | ON(GFX11), false, 16, 32, 8, crossed_eights},
    {ON(GFX942), true, 16, 32, 8, NULL},
    {ON(GFX950), false, 4, 64, 64, NULL},
    {ON(GFX950), false, 8, 64, 32, NULL},
    {ON(GFX950), false, 12, 32, 8, crossed_eights},
    {ON(GFX950), false, 16, 64, 16, crossed_sixteens},
    {ON(GFX950), true, 8, 32, 16, NULL},
    {ON(GFX120), false, 16, 32, 8, NULL},
};

// An access that no row has goes as one of whole dwords on the nearest target that has a row, or
// else in runs of as many lanes as fill 32 banks.
static Phases phases_of(Architecture architecture, const Action *action, bool *is_assumed) {
  const Access *access = &action->access;
  Architecture nearest = architecture < ARCHITECTURE_GFX942   ? ARCHITECTURE_GFX942
                         : architecture > ARCHITECTURE_GFX120 ? ARCHITECTURE_GFX120
                                                              : architecture;
  uint32_t bytes = MAXIMUM(access->bytes, 4U);
  *is_assumed = nearest != architecture || bytes != access->bytes || access->blocks > 1 ||
                access->transposes || action->verb == VERB_ATOMIC;
  for (size_t i = 0; i < COUNT_OF(published); i++)
    if (published[i].architectures >> nearest & 1 && published[i].bytes == bytes &&
        published[i].writes == (action->verb != VERB_LOAD))
      return published[i];
  *is_assumed = true;
  return (Phases){.banks = 32, .lanes = bytes > 8 ? 8 : 128 / bytes};
}

static uint64_t lanes_of(const Phases *phases, uint32_t phase) {
  if (!phases->listed)
    return all_lanes(phases->lanes) << phase * phases->lanes;
  uint32_t in_half = 32 / phases->lanes;
  return (uint64_t)phases->listed[phase % in_half] << phase / in_half * 32;
}

// Lanes that want the same word share it.
static Conflict phase_conflict(const Action *action, const uint64_t *at, uint32_t block,
                               uint64_t lanes, uint32_t banks) {
  uint32_t counts[64] = {0}, words[64][MOST_LANES];
  uint64_t firsts[64] = {0};
  Conflict conflict = {.degree = 1, .phases = 1};
  FOR_EACH_LANE (lane, lanes) {
    uint64_t address = address_of_block(action, at[lane], block);
    for (uint64_t word = address / 4; word * 4 < address + action->access.bytes; word++) {
      uint32_t bank = word & (banks - 1), seen = 0;
      while (seen < counts[bank] && words[bank][seen] != word)
        seen++;
      if (seen < counts[bank])
        continue;
      words[bank][counts[bank]++] = (uint32_t)word;
      firsts[bank] |= 1ULL << lane;
      if (counts[bank] > conflict.degree)
        conflict = (Conflict){counts[bank], firsts[bank], .phases = 1};
    }
  }
  conflict.turns = conflict.degree;
  return conflict;
}

Conflict banks_conflict(Architecture architecture, uint32_t wave_size, const Action *action,
                        uint64_t active, const uint64_t *at) {
  Conflict sum = {0};
  Phases phases = phases_of(architecture, action, &sum.is_assumed);
  sum.is_assumed |= architecture >= ARCHITECTURE_GFX11 && wave_size == 64;
  for (uint32_t block = 0; block < action->access.blocks; block++) {
    for (uint32_t phase = 0; phase < wave_size / phases.lanes; phase++) {
      uint64_t lanes = lanes_of(&phases, phase) & active;
      if (active) // a phase takes a turn even if none of its own lanes is active
        conflict_add(&sum, phase_conflict(action, at, block, lanes, phases.banks));
    }
  }
  return sum;
}

void conflict_add(Conflict *sum, Conflict more) {
  Conflict worst = more.degree > sum->degree ? more : *sum;
  *sum = (Conflict){worst.degree, worst.lanes, sum->turns + more.turns, sum->phases + more.phases,
                    sum->is_assumed || more.is_assumed};
}

static bool are_same(const Conflict *a, const Conflict *b) {
  return a->degree == b->degree && a->turns == b->turns && a->phases == b->phases;
}

static const Opcode *opcode_with(Arena *arena, OpcodeTable *table, const Opcode *plain,
                                 const Conflict *conflict) {
  for (uint32_t i = 0; i < table->list.count; i++) {
    const Opcode *old = table->list.items[i];
    if (old->conflict && are_same(old->conflict, conflict) &&
        old->conflict->lanes == conflict->lanes && old->traits == plain->traits &&
        strcmp(old->name, plain->name) == 0)
      return old;
  }
  Opcode *copy = opcode_copy(table, plain, 0);
  copy->conflict = COPY(arena, Conflict, conflict, 1);
  return copy;
}

void banks_mark(Arena *arena, OpcodeTable *opcodes, Instruction *access, const Conflict *first,
                const Conflict *second) {
  if (first->phases && are_same(first, second))
    access->opcode = opcode_with(arena, opcodes, access->opcode, first);
}

void banks_mark_access(Arena *arena, const Machine *machine, const Function *function,
                       Instruction *access, LaneAddresses *find, void *context) {
  const Opcode *opcode = access->opcode;
  Action action = {.verb = opcode_has(opcode, TRAIT_STORES) ? VERB_STORE : VERB_LOAD,
                   .access = {.blocks = opcode->properties & PROPERTY_TWO_OFFSETS ? 2 : 1,
                              .bytes = memory_describe(opcode)->block_bytes}};
  Conflict found[2];
  for (uint32_t is_odd = 0; is_odd < 2; is_odd++) {
    uint64_t at[MOST_LANES];
    if (!find(context, access->id, MADE_UP + is_odd, at))
      return;
    found[is_odd] = banks_conflict(machine->architecture, function->wave_size, &action,
                                   all_lanes(function->wave_size), at);
  }
  banks_mark(arena, function->opcodes, access, &found[0], &found[1]);
}
