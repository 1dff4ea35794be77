// Orders that the hardware turns into guarantees, with no wait to show it.
#include "verify/comparison/comparison.h"

#include "support/bitset.h"

static void object_to_order(Comparison *comparison, uint32_t index, uint32_t passed,
                            const char *reason) {
  comparison_doubt(comparison, index, "it has moved above %s, %s",
                   comparison_cite(comparison, SIDE_NEW, passed), reason);
}

// A workgroup's waves may share a cache that serves them in order. Then a store to global memory
// is released by just writing a flag to LDS after it.
static void check_releases(Comparison *comparison, const Block *block) {
  uint32_t latest = NONE;
  for (uint32_t i = block->first; i < block->end; i++) {
    const Opcode *opcode = comparison_at(comparison, SIDE_OLD, i)->opcode;
    uint32_t partner = comparison->partners[SIDE_OLD][i];
    if (!opcode_has(opcode, TRAIT_STORES) || opcode_has(opcode, TRAIT_LDS_DMA) || partner == NONE)
      continue;
    if (opcode->kind == KIND_GLOBAL && !(opcode->flags & FLAG_SCRATCH))
      latest = latest == NONE ? partner : MAXIMUM(latest, partner);
    else if (opcode->kind == KIND_LDS && latest != NONE && latest > partner)
      object_to_order(comparison, partner, latest, "which it may release");
  }
}

typedef enum Group { GROUP_NONE, GROUP_VECTOR, GROUP_SCALAR, GROUP_BARRIER } Group;

static Group group_of(const Opcode *opcode) {
  if (opcode_has(opcode, TRAIT_BARRIER))
    return GROUP_BARRIER;
  if (opcode->kind == KIND_GLOBAL)
    return GROUP_VECTOR;
  return opcode->kind == KIND_SCALAR_MEMORY ? GROUP_SCALAR : GROUP_NONE;
}

void comparison_find_replayed(Comparison *comparison) {
  const Function *function = comparison->functions[SIDE_OLD];
  if (comparison->machine->architecture != ARCHITECTURE_GFX1250)
    return;
  comparison->replayed = bitset_create(comparison->scratch, function->cell_count);
  for (uint32_t i = 0; i < function->instructions.count; i++)
    if (group_of(function->instructions.items[i].opcode))
      FOR_EACH_CELL (cell, &function->instructions.items[i], OPERAND_READ)
        bitset_add(comparison->replayed, cell);
}

bool comparison_spoils_replay(const Comparison *comparison, const Instruction *instruction) {
  FOR_EACH_CELL (cell, instruction, comparison->replayed ? OPERAND_WRITE : 0)
    if (bitset_has(comparison->replayed, cell))
      return true;
  return false;
}

// On gfx1250 an access may be replayed, and so read its registers again, until xcnt has drained.
// The first access of another group drains it. So groups keep their order, and a write of such a
// register stays below the start of the group that it followed.
static void check_groups(Comparison *comparison, const Block *block) {
  Group group = GROUP_NONE;
  uint32_t earlier_end = 0, start = NONE, end = 0; // on the new side
  for (uint32_t i = block->first; i < block->end; i++) {
    const Instruction *instruction = comparison_at(comparison, SIDE_OLD, i);
    uint32_t partner = comparison->partners[SIDE_OLD][i];
    Group own = group_of(instruction->opcode);
    if (partner == NONE)
      continue;
    if (own && own != group) {
      group = own;
      earlier_end = end;
      start = NONE;
    }
    if (own) {
      start = MINIMUM(start, partner);
      end = MAXIMUM(end, partner + 1);
    }
    if (own && partner < earlier_end)
      object_to_order(comparison, partner, earlier_end - 1, "for which it implied a wait on xcnt");
    else if (group && partner < start && comparison_spoils_replay(comparison, instruction))
      object_to_order(comparison, partner, start,
                      "whose implied wait on xcnt may guard the register that it writes");
  }
}

void comparison_check_orders(Comparison *comparison) {
  const Function *old = comparison->functions[SIDE_OLD];
  for (uint32_t b = 0; b < old->blocks.count; b++) {
    check_releases(comparison, &old->blocks.items[b]);
    if (comparison->replayed)
      check_groups(comparison, &old->blocks.items[b]);
  }
}
