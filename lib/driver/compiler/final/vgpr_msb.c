#include "driver/compiler/final/vgpr_msb.h"

enum { BANK_VGPRS = 256 };

static bool names_vgpr_from(const Instruction *instruction, uint32_t first) {
  FOR_EACH_CELL (cell, instruction, OPERAND_READ | OPERAND_WRITE)
    if (cell >= CELL_VGPR + first && cell < CELL_AGPR)
      return true;
  return false;
}

MendList vgpr_msb_mend(Arena *arena, const Function *function) {
  const Instruction *all = function->instructions.items;
  MendList mends = {0};
  bool has_banks = false;
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    has_banks |= names_vgpr_from(&all[i], BANK_VGPRS);
    if (i && opcode_has(all[i].opcode, TRAIT_BARRIER) && names_vgpr_from(&all[i - 1], 0))
      APPEND(arena, &mends, (Mend){.id = i, .needs.wait_states = 1});
  }
  return has_banks ? mends : (MendList){0};
}
