#include "driver/check_excess.h"

#include "machine/hazard_roles.h"
#include "support/text.h"

// A trial that would look at more instructions gives up. No hazard reaches past the window.
enum { MOST_STEPS = 1024, HAZARD_WINDOW = 20 };

typedef struct Trial {
  Arena *scratch;
  Flow *flow;
  const Function *function;
  uint32_t steps;
} Trial;

// The largest shortfall on any path from here, or NONE if the paths are too many.
static uint32_t shortfall(Trial *trial, uint32_t b, uint32_t index, uint32_t distance) {
  const Block *block = &trial->function->blocks.items[b];
  bool by_vector = hazard_counts_vector_instructions(trial->flow->machine);
  uint32_t worst = 0;
  for (; index < block->end && distance < HAZARD_WINDOW; index++) {
    const Instruction *instruction = &trial->function->instructions.items[index];
    if (++trial->steps > MOST_STEPS || opcode_has(instruction->opcode, TRAIT_UNMODELLED))
      return NONE;
    Hazards hazards = hazards_find(trial->flow->hazards, instruction, false);
    worst = MAXIMUM(worst, hazards.padding.required - hazards.padding.present);
    worst = MAXIMUM(worst, hazards.cautious.required - hazards.cautious.present);
    if (hazards.dependency.rule)
      return NONE;
    flow_observe(trial->flow, instruction, (Needs){0});
    distance += !by_vector || instruction->opcode->classes & (CLASS_VALU | CLASS_MFMA);
  }
  if (distance >= HAZARD_WINDOW || !hazards_open(trial->flow->hazards))
    return worst;
  FlowPoint exit = flow_save(trial->scratch, trial->flow);
  for (uint32_t i = 0; i < block->successors.count && worst != NONE; i++) {
    uint32_t next = block->successors.items[i];
    flow_restore(trial->flow, exit);
    uint32_t beyond =
        ++trial->steps > MOST_STEPS
            ? NONE
            : shortfall(trial, next, trial->function->blocks.items[next].first, distance);
    worst = MAXIMUM(worst, beyond);
  }
  return worst;
}

// Whether a wait on the counter may be what keeps this instruction behind an earlier access. A
// wave's LDS accesses keep their order unaided.
static bool may_rely_on(const Instruction *instruction, Counter counter, bool has_dma) {
  const Opcode *opcode = instruction->opcode;
  if (opcode->kind == KIND_LDS)
    return counter == COUNTER_LOAD && has_dma;
  if (opcode->kind == KIND_GLOBAL || opcode->kind == KIND_SCALAR_MEMORY)
    return counter != COUNTER_LDS || opcode_has(opcode, TRAIT_LDS_DMA | TRAIT_STORES);
  return !opcode_has(opcode, TRAIT_WAIT | TRAIT_PADDING) &&
         opcode_has(opcode, TRAIT_BARRIER | TRAIT_SIDE_EFFECTS | TRAIT_UNMODELLED | TRAIT_CALL);
}

static bool has_lds_dma(const OpcodeTable *opcodes) {
  for (uint32_t i = 0; i < opcodes->list.count; i++)
    if (opcode_has(opcodes->list.items[i], TRAIT_LDS_DMA))
      return true;
  return false;
}

// The largest count that the wait at `index` could have, or NONE if it need not name the counter.
static uint32_t count_needed(Trial *trial, const Block *block, uint32_t index, Counter counter) {
  const Instruction *instructions = trial->function->instructions.items;
  WaitEncoding encoding = trial->flow->machine->wait_encoding;
  uint32_t written = instructions[index].wait.count[counter], needed = NONE, issued = 0;
  bool has_dma = has_lds_dma(trial->function->opcodes);
  for (uint32_t i = index + 1; i < block->end && i - index < MOST_STEPS; i++) {
    const Instruction *next = &instructions[i];
    bool unordered = counters_unordered(trial->flow->counters, counter);
    if (wait_has(next->wait, counter) &&
        next->wait.count[counter] <= (unordered ? 0 : written + issued))
      return needed;
    if (starts_with(next->opcode->name, "S_ENDPGM"))
      return needed;
    WaitCounts lacking = counters_find(trial->flow->counters, next).wait;
    if (wait_has(lacking, counter))
      needed = MINIMUM(needed, lacking.count[counter] - MINIMUM(issued, lacking.count[counter]));
    if (needed <= written || may_rely_on(next, counter, has_dma))
      break;
    flow_observe(trial->flow, next, (Needs){0});
    bool has_result = next->operand_count && next->operands[0].flags & OPERAND_WRITE;
    issued += wait_counters_raised(encoding, next->opcode, has_result) >> counter & 1;
  }
  return written;
}

static bool wait_exceeds(Trial *trial, FlowPoint start, uint32_t block, uint32_t index,
                         Needs *enough) {
  WaitCounts written = trial->function->instructions.items[index].wait;
  bool exceeds = false;
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    if (!wait_has(written, counter))
      continue;
    flow_restore(trial->flow, start);
    uint32_t count = count_needed(trial, &trial->function->blocks.items[block], index, counter);
    exceeds |= count > written.count[counter];
    if (count != NONE)
      wait_require(&enough->wait, counter, MAXIMUM(count, written.count[counter]));
  }
  // A wait is also worth one wait state.
  flow_restore(trial->flow, start);
  if (exceeds && !enough->wait.counters && !hazard_counts_vector_instructions(trial->flow->machine))
    enough->wait_states = shortfall(trial, block, index + 1, 0) != 0;
  return exceeds;
}

bool check_excess(Arena *arena, Flow *flow, const Function *function, uint32_t block,
                  uint32_t index, Needs *enough) {
  const Instruction *instruction = &function->instructions.items[index];
  bool by_vector = hazard_counts_vector_instructions(flow->machine);
  bool fills = starts_with(instruction->opcode->name, by_vector ? "V_NOP" : "S_NOP");
  if (!fills && !instruction->wait.counters)
    return false;
  Trial trial = {arena_scratch(arena), flow, function, 0};
  FlowPoint start = flow_save(trial.scratch, flow);
  bool exceeds;
  *enough = (Needs){0};
  if (fills) {
    uint32_t needed = shortfall(&trial, block, index + 1, 0);
    exceeds = needed <= (by_vector ? 0 : hazard_immediate(instruction) & 15);
    enough->wait_states = exceeds ? (uint8_t)needed : 0;
  } else {
    exceeds = wait_exceeds(&trial, start, block, index, enough);
  }
  flow_restore(flow, start);
  arena_destroy(trial.scratch);
  return exceeds;
}
