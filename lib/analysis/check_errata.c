// Rule E1. On gfx90a a 64-bit shift goes wrong if its amount is in the last allocated VGPR.
#include "analysis/check_errata.h"

#include "isa/operands.h"

enum { ALLOCATION_UNIT = 8 };

Errata errata_of(const Machine *machine, const Function *function) {
  Errata errata = {.shifts = machine->architecture == ARCHITECTURE_GFX90A};
  uint32_t vgprs = 0, agprs = 0;
  for (uint32_t i = 0; errata.shifts && i < function->instructions.count; i++)
    FOR_EACH_CELL (cell, &function->instructions.items[i], OPERAND_READ | OPERAND_WRITE) {
      if (cell < CELL_AGPR) {
        bitset_add(errata.named, cell);
        vgprs = MAXIMUM(vgprs, cell + 1);
      } else if (cell < CELL_SGPR) {
        agprs = MAXIMUM(agprs, cell - CELL_AGPR + 1);
      }
    }
  errata.allocated = MAXIMUM(vgprs + agprs, function->vector_registers);
  return errata;
}

// LLVM avoids the last register of any unit unless the next one is in use, so that is a warning.
void check_errata(Arena *arena, const Errata *errata, const Instruction *instruction,
                  FindingList *findings) {
  if (!errata->shifts || instruction->opcode->operation != OP_VECTOR_SHIFT_64 ||
      instruction->operand_count < 2)
    return;
  const Operand *amount = instruction_source(instruction, 0);
  uint32_t next = amount->cell + 1;
  if (!amount->count || next >= CELL_AGPR || next % ALLOCATION_UNIT ||
      bitset_has(errata->named, next))
    return;
  bool last = errata->allocated <= next;
  APPEND(arena, findings,
         (Finding){FINDING_HAZARD, last ? SEVERITY_ERROR : SEVERITY_WARNING, "E1", instruction,
                   .message = arena_format(arena,
                                           "the amount of this 64-bit shift is in v%u, which %s "
                                           "the last allocated VGPR",
                                           amount->cell, last ? "is" : "may be"),
                   .mend = "keep the amount in another register", .source = AUTHORITY_WORKAROUND});
}
