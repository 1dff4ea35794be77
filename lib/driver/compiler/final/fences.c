#include "driver/compiler/final/fences.h"

#include "isa/operands.h"
#include "machine/waits/counters.h"

#include <string.h>

// LLVM's fences do not cover inline assembly.
static uint32_t counters_of(WaitEncoding encoding, const Instruction *instruction) {
  return opcode_has(instruction->opcode, TRAIT_INLINE_ASM)
             ? 0
             : wait_counters_raised(encoding, instruction->opcode,
                                    instruction_result(instruction) != NULL);
}

const Fence *fences_find(Arena *arena, WaitEncoding encoding, const Function *function) {
  Fence *fences = NEW(arena, Fence, function->instructions.count), due = {0};
  bool found = false;
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    const Block *block = &function->blocks.items[b];
    if (block->predecessors.count != 1 || block->predecessors.items[0] + 1 != b)
      due = (Fence){0};
    for (uint32_t i = block->first; i < block->end; i++) {
      const Instruction *instruction = &function->instructions.items[i];
      // These stay where they are, so they can stand for the place.
      if (counters_of(encoding, instruction) ||
          opcode_has(instruction->opcode, TRAIT_BARRIER | TRAIT_BRANCH | TRAIT_INLINE_ASM)) {
        found |= due.counters || due.dma;
        fences[i] = due;
        due = (Fence){0};
        continue;
      }
      due.dma |= instruction->opcode->operation == OP_WAIT_DMA;
      for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (wait_has(instruction->wait, counter) && !instruction->wait.count[counter])
          due.counters |= (uint8_t)(1 << counter);
    }
  }
  return found && function->loops.count ? fences : NULL;
}

enum { DMA = COUNTER_COUNT, COMPLETE = UINT8_MAX };

// For each counter, and for loads to LDS: how many operations have followed the latest one.
typedef struct Ages {
  uint8_t of[COUNTER_COUNT + 1];
} Ages;

static void pass_wait(Ages *ages, WaitCounts wait) {
  for (uint32_t k = 0; k <= DMA; k++) {
    Counter counter = k == DMA ? COUNTER_LOAD : (Counter)k;
    if (wait_has(wait, counter) && wait.count[counter] <= ages->of[k])
      ages->of[k] = COMPLETE;
  }
}

static void pass(Ages *ages, WaitEncoding encoding, const Instruction *instruction) {
  pass_wait(ages, instruction->wait);
  uint32_t counters = counters_of(encoding, instruction);
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    ages->of[counter] = counters >> counter & 1 ? 0 : ages->of[counter];
  if (counters >> COUNTER_LOAD & 1 && opcode_has(instruction->opcode, TRAIT_LDS_DMA))
    ages->of[DMA] = 0;
  else if (counters >> COUNTER_LOAD & 1 && ages->of[DMA] < counter_weakest(encoding, COUNTER_LOAD))
    ages->of[DMA]++;
}

static WaitCounts lacking(const Ages *ages, Fence fence) {
  WaitCounts wait = {0};
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    if (fence.counters >> counter & 1 && ages->of[counter] != COMPLETE)
      wait_require(&wait, counter, 0);
  if (fence.dma && ages->of[DMA] != COMPLETE)
    wait_require(&wait, COUNTER_LOAD, ages->of[DMA]);
  return wait;
}

static bool join(Ages *into, const Ages *from) {
  bool changed = false;
  for (uint32_t k = 0; k <= DMA; k++) {
    changed |= from->of[k] < into->of[k];
    into->of[k] = MINIMUM(into->of[k], from->of[k]);
  }
  return changed;
}

MendList fences_mend(Arena *arena, WaitEncoding encoding, const Function *function,
                     const Fence *fences, const uint32_t *former_ids) {
  Ages *entries = NEW(arena, Ages, function->blocks.count);
  memset(entries, COMPLETE, function->blocks.count * sizeof *entries);
  MendList mends = {0};
  for (bool changed = true; changed;) {
    changed = false;
    mends.count = 0;
    for (uint32_t b = 0; b < function->blocks.count; b++) {
      const Block *block = &function->blocks.items[b];
      Ages ages = entries[b];
      for (uint32_t i = block->first; i < block->end; i++) {
        WaitCounts wait =
            lacking(&ages, former_ids[i] == NONE ? (Fence){0} : fences[former_ids[i]]);
        if (wait.counters)
          APPEND(arena, &mends, (Mend){.id = i, .needs.wait = wait});
        pass_wait(&ages, wait);
        pass(&ages, encoding, &function->instructions.items[i]);
      }
      for (uint32_t i = 0; i < block->successors.count; i++)
        changed |= join(&entries[block->successors.items[i]], &ages);
    }
  }
  return mends;
}
