#include "registers/lanes.h"

#include "isa/operands.h"
#include "isa/rewriting/renaming.h"

#include <string.h>

// Real code settles in a few sweeps over its blocks.
enum { MOST_SWEEPS = 32, WORDS = CELL_SGPR / 64 };

// The pairs of SGPRs that hold the launch's EXEC, with a bit for each. EXEC is the last pair.
typedef uint64_t Holders;

static Holders pair_at(uint32_t cell) {
  return cell >= CELL_SGPR && cell < CELL_SCC ? (Holders)1 << (cell - CELL_SGPR) / 2 : 0;
}

static Holders pair_of(const Operand *operand) {
  bool is_pair = operand->count == 2 && operand->cell % 2 == 0 && operand->value != OPERAND_DERIVED;
  return is_pair ? pair_at(operand->cell) : 0;
}

// Only EXEC itself is united with others: the union might have more lanes than the launch's, which
// would do as EXEC, and no harm.
static Holders step(Holders holders, const Instruction *instruction) {
  Holders written = 0, read = 0, exec = pair_at(CELL_EXEC);
  FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
    written |= pair_at(cell);
  if (!written)
    return holders;
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].flags & OPERAND_READ)
      read |= pair_of(&instruction->operands[i]);
  Holders result = pair_of(instruction_result(instruction));
  bool holds = result == exec ? read & holders && instruction_unites_masks(instruction)
                              : holders & exec && instruction_saves_exec(instruction);
  return (holders & ~written) | (holds ? result : 0);
}

// Whether control may go from the block to code that is not among its successors.
static bool leaks(const Function *function, const Block *block) {
  const Opcode *last = function->instructions.items[block->end - 1].opcode;
  uint32_t ways =
      opcode_has(last, TRAIT_BRANCH) && !opcode_has(last, TRAIT_NO_FALL_THROUGH) ? 2 : 1;
  return last->operation != OP_END_PROGRAM && block->successors.count != ways;
}

// By block, at its start. NULL if they do not settle.
static Holders *find_holders(Arena *arena, const Function *function, bool *reached) {
  Holders *entries = NEW(arena, Holders, function->blocks.count);
  entries[0] = pair_at(CELL_EXEC);
  reached[0] = true;
  for (uint32_t sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    bool changed = false;
    for (uint32_t b = 0; b < function->blocks.count; b++) {
      const Block *block = &function->blocks.items[b];
      Holders holders = entries[b];
      for (uint32_t i = block->first; reached[b] && i < block->end; i++)
        holders = step(holders, &function->instructions.items[i]);
      for (uint32_t i = 0; reached[b] && i < block->successors.count; i++) {
        uint32_t next = block->successors.items[i];
        Holders common = reached[next] ? entries[next] & holders : holders;
        changed |= next <= b && (!reached[next] || common != entries[next]);
        entries[next] = common;
        reached[next] = true;
      }
    }
    if (!changed)
      return entries;
  }
  return NULL;
}

// What a block reads of what it finds, and what it replaces in every lane.
typedef struct Summary {
  Word read[WORDS], replaced[WORDS];
} Summary;

// Returns whether all lanes are active throughout.
static bool summarise(const Function *function, const Block *block, Holders holders,
                      Summary *summary) {
  bool stays_whole = true;
  for (uint32_t i = block->first; i < block->end; i++) {
    const Instruction *instruction = &function->instructions.items[i];
    bool is_whole = holders & pair_at(CELL_EXEC), keeps = !instruction_replaces_result(instruction);
    FOR_EACH_CELL (cell, instruction, OPERAND_READ | (keeps ? OPERAND_WRITE : 0))
      if (cell < CELL_SGPR && !bitset_has(summary->replaced, cell))
        bitset_add(summary->read, cell);
    FOR_EACH_CELL (cell, instruction, OPERAND_WRITE) {
      if (cell < CELL_SGPR && is_whole)
        bitset_add(summary->replaced, cell);
      stays_whole &= pair_at(cell) != pair_at(CELL_EXEC);
    }
    stays_whole &= is_whole;
    holders = step(holders, instruction);
  }
  return stays_whole;
}

static bool settle_liveness(const Function *function, const Summary *summaries, Word **live_out) {
  for (uint32_t sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    bool changed = false;
    for (uint32_t b = function->blocks.count; b-- > 0;) {
      const IndexList *successors = &function->blocks.items[b].successors;
      for (uint32_t i = 0; i < successors->count; i++)
        for (uint32_t w = 0, next = successors->items[i]; w < WORDS; w++) {
          Word live = summaries[next].read[w] | (live_out[next][w] & ~summaries[next].replaced[w]);
          changed |= (live & ~live_out[b][w]) != 0;
          live_out[b][w] |= live;
        }
    }
    if (!changed)
      return true;
  }
  return false;
}

static bool is_plain(const Function *function, const Block *block) {
  for (uint32_t i = block->first; i < block->end; i++)
    if (instruction_hides_registers(&function->instructions.items[i]))
      return false;
  return block->first < block->end && !leaks(function, block);
}

const Lanes *lanes_find(Arena *arena, const Function *function) {
  uint32_t count = function->blocks.count;
  bool *reached = NEW(arena, bool, count);
  const Holders *entries = function->is_kernel ? find_holders(arena, function, reached) : NULL;
  if (!entries)
    return NULL;
  Lanes lanes = {NEW(arena, bool, count), NEW(arena, Word *, count)};
  Summary *summaries = NEW(arena, Summary, count);
  for (uint32_t b = 0; b < count; b++) {
    const Block *block = &function->blocks.items[b];
    if ((b && block->address_taken) || (reached[b] && !is_plain(function, block)))
      return NULL;
    lanes.is_whole[b] = reached[b] && summarise(function, block, entries[b], &summaries[b]);
    lanes.live_out[b] = NEW(arena, Word, WORDS);
  }
  return settle_liveness(function, summaries, lanes.live_out) ? COPY(arena, Lanes, &lanes, 1)
                                                              : NULL;
}
