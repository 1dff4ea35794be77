// What the original's registers say of its waits and its loads.
#include "verify/comparison/comparison.h"

#include <string.h>

// A wait is explained if the next instruction needs all of it for a register.
static void explain_waits(Comparison *comparison, uint32_t b) {
  const Block *block = &comparison->functions[SIDE_OLD]->blocks.items[b];
  const Instruction *code = comparison->functions[SIDE_OLD]->instructions.items;
  Flow *flow = &comparison->flow;
  flow_restore(flow, flow->entries[b]);
  for (uint32_t first = block->first, next = first; next < block->end; next++) {
    if (opcode_has(code[next].opcode, TRAIT_WAIT | TRAIT_PADDING))
      continue;
    PendingLoads needed = counters_find(flow->counters, &code[next]);
    for (; first <= next; first++) {
      for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (wait_has(code[first].wait, counter) && wait_has(needed.wait, counter) &&
            !(needed.unordered >> counter & 1) &&
            needed.wait.count[counter] <= code[first].wait.count[counter])
          comparison->explained[first] |= (uint8_t)(1 << counter);
      flow_observe(flow, &code[first], (Needs){0});
    }
  }
}

// A flag is read by an atomic load, which has at most 64 bits, and is never multiplied as a matrix.
static void find_bulk(Comparison *comparison, const Block *block, Word *multiplied, size_t words) {
  memset(multiplied, 0, words * sizeof(Word));
  for (uint32_t i = block->end; i-- > block->first;) {
    const Instruction *instruction = comparison_at(comparison, SIDE_OLD, i);
    uint32_t cells = 0, others = 0;
    FOR_EACH_CELL (cell, instruction, OPERAND_WRITE) {
      cells++;
      others += !bitset_has(multiplied, cell);
      bitset_remove(multiplied, cell);
    }
    comparison->is_bulk[i] = cells > 2 || !others;
    FOR_EACH_CELL (cell, instruction, OPERAND_READ)
      (instruction->opcode->kind == KIND_MATRIX ? bitset_add : bitset_remove)(multiplied, cell);
  }
}

void comparison_study_loads(Comparison *comparison) {
  Arena *scratch = comparison->scratch;
  const Function *old = comparison->functions[SIDE_OLD];
  comparison->flow = flow_solve(scratch, comparison->machine, old, MEND_NONE);
  comparison->explained = NEW(scratch, uint8_t, old->instructions.count);
  comparison->is_bulk = NEW(scratch, bool, old->instructions.count);
  Word *multiplied = bitset_create(scratch, old->cell_count);
  for (uint32_t b = 0; b < old->blocks.count; b++) {
    explain_waits(comparison, b);
    find_bulk(comparison, &old->blocks.items[b], multiplied, bitset_words(old->cell_count));
  }
}
