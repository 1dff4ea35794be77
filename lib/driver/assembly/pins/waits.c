// The waits that cannot be worked out again, since we do not know all that they wait for.
#include "driver/assembly/outstanding.h"
#include "driver/assembly/pins/pinner.h"
#include "isa/operands.h"

static const char *wait_reason(const Machine *machine, const Outstanding *outstanding,
                               const Instruction *wait, bool above_barrier) {
  if (wait->flags & INSTRUCTION_BOUNDARY)
    return "it waits on a counter that is not followed";
  if (machine->architecture == ARCHITECTURE_GFX1250)
    return "it also drains xcnt, which is not followed";
  // With nothing in flight, a count above 0 is a compiler's caution, and 0 may be an author's will.
  // But compilers put one above every barrier.
  bool any = above_barrier;
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    const Flight *flight = &outstanding->on[counter];
    if (!wait_has(wait->wait, counter))
      continue;
    if (flight->hidden || flight->unseen)
      return "it may wait for loads that this function does not show";
    any |= flight->any || wait->wait.count[counter];
  }
  return any ? NULL : "no operation that is known explains it";
}

// Whether a field lets some instructions stay in flight, and not all.
static bool counts_instructions(const Instruction *wait) {
  static const DependencyCounter counters[] = {DEPENDENCY_VA_VDST, DEPENDENCY_VA_SDST,
                                               DEPENDENCY_VM_VSRC};
  for (size_t i = 0; i < COUNT_OF(counters); i++) {
    uint32_t count = dependency_count(instruction_immediate(wait), counters[i]);
    if (count && count != NONE)
      return true;
  }
  return false;
}

void pins_find_waits(Pinner *pinner) {
  const Function *function = pinner->function;
  Outstanding *entries =
      outstanding_solve(pinner->scratch, pinner->machine, function, pinner->gates);
  uint32_t counting = NONE;
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const Instruction *instruction = &pinner->instructions[i];
    Outstanding *outstanding = &entries[pinner->blocks[i]];
    const char *reason = NULL;
    if (opcode_has(instruction->opcode, TRAIT_WAIT)) {
      bool above_barrier = i + 1 < function->blocks.items[pinner->blocks[i]].end &&
                           opcode_has(instruction[1].opcode, TRAIT_BARRIER);
      reason = wait_reason(pinner->machine, outstanding, instruction, above_barrier);
    } else if (instruction->opcode->operation == OP_WAIT_DEPENDENCIES) {
      // It holds up all that follows, so a rule that it serves may not be its only reason.
      reason = "it may serve a hazard that is not modelled";
      if (counting == NONE && counts_instructions(instruction)) {
        counting = i;
        reason = "it counts the instructions before it, so the whole function stays too";
      }
    }
    if (reason)
      pinner_explain(pinner, i, reason);
    outstanding_step(pinner->machine, outstanding, instruction);
  }
  if (counting != NONE)
    pinner_pin(pinner, 0, function->instructions.count, counting);
}
