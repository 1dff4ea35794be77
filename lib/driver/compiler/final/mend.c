#include "driver/compiler/final/mend.h"

#include "machine/waits/flow.h"
#include "support/text.h"

// Marks the instructions of a statement once it is taken apart.
enum { FROM_INLINE_ASM = 1 << 15 };

static bool is_statement(const Instruction *instruction) {
  return opcode_has(instruction->opcode, TRAIT_INLINE_ASM) && instruction->text &&
         instruction->opcode->parts.count;
}

// One text holds all the statements, since each start of the assembler costs more than a statement.
static InstructionList *assemble_statements(Arena *arena, const Function *function,
                                            Assemble *assemble, void *context) {
  Text text = {.arena = arena};
  IndexList owners = {0}; // of each line
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const Instruction *statement = &function->instructions.items[i];
    if (!is_statement(statement))
      continue;
    size_t start = text.length;
    text_print(&text, "%s\n", statement->text);
    for (size_t at = start; at < text.length; at++)
      if (text.bytes[at] == '\n')
        APPEND(arena, &owners, i);
  }
  const FunctionList *pieces = owners.count ? assemble(context, arena, text_string(&text)) : NULL;
  if (!pieces)
    return NULL;
  InstructionList *parts = NEW(arena, InstructionList, function->instructions.count);
  for (uint32_t f = 0; f < pieces->count; f++)
    for (uint32_t i = 0; i < pieces->items[f]->instructions.count; i++) {
      const Instruction *part = &pieces->items[f]->instructions.items[i];
      if (part->location.line - 1 < owners.count)
        APPEND(arena, &parts[owners.items[part->location.line - 1]], *part);
    }
  return parts;
}

static const Function *take_apart(Arena *arena, const Function *function,
                                  const InstructionList *parts) {
  Function *whole = COPY(arena, Function, function, 1);
  whole->blocks.items = COPY(arena, Block, function->blocks.items, function->blocks.count);
  whole->instructions.count = whole->instructions.capacity = 0;
  for (Block *block = whole->blocks.items; block < whole->blocks.items + whole->blocks.count;
       block++) {
    uint32_t first = whole->instructions.count;
    for (uint32_t i = block->first; i < block->end; i++) {
      const Instruction *own = &function->instructions.items[i];
      if (!parts[i].count)
        APPEND(arena, &whole->instructions, *own);
      for (uint32_t k = 0; k < parts[i].count; k++) {
        Instruction part = parts[i].items[k];
        // The observers know opcodes by their place in one table.
        part.opcode = opcode_adopt(function->opcodes, part.opcode);
        part.id = own->id;
        part.location = own->location;
        part.flags |=
            FROM_INLINE_ASM | (k ? INSTRUCTION_BUNDLED : own->flags & INSTRUCTION_BUNDLED);
        APPEND(arena, &whole->instructions, part);
      }
    }
    block->first = first;
    block->end = whole->instructions.count;
  }
  return whole;
}

static bool is_asm(const Instruction *instruction) {
  return instruction->flags & FROM_INLINE_ASM || opcode_has(instruction->opcode, TRAIT_INLINE_ASM);
}

static bool is_allocators_copy(const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  return !is_asm(instruction) &&
         (instruction->flags & INSTRUCTION_SPILL || opcode_has(opcode, TRAIT_ACCUMULATOR_MOVE) ||
          opcode->properties & PROPERTY_MOVE);
}

// The instructions from `head` down to the one that lacks something stand together, so only what is
// owed to an earlier one can be mended.
static bool is_above(const Instruction *producer, const Instruction *head,
                     const Instruction *instruction) {
  return producer < head || producer >= instruction;
}

static void add_wait(Mend *mend, const Machine *machine, const Instruction *head,
                     const Instruction *instruction, const PendingLoads *loads, Counter counter) {
  const Instruction *load = loads->load[counter];
  if (!wait_has(loads->wait, counter) || !is_above(load, head, instruction))
    return;
  uint32_t count = loads->wait.count[counter];
  for (const Instruction *between = head; between < instruction && count; between++)
    count -= wait_counters_raised(machine->wait_encoding, between->opcode, true) >> counter & 1;
  wait_require(&mend->needs.wait, counter, count);
  if (is_asm(load) && !is_allocators_copy(instruction)) {
    mend->early_reader = instruction;
    mend->asm_load = load;
  }
}

static void add_lack(Mend *mend, const Flow *flow, const Instruction *head,
                     const Instruction *instruction, const Lack *lack) {
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    add_wait(mend, flow->machine, head, instruction, &lack->loads, counter);
  if (lack->padding.rule && is_above(lack->padding.producer, head, instruction)) {
    Needs cure = hazard_cure(flow->hazards, lack->padding);
    mend->needs.wait_states += cure.wait_states;
    mend->needs.vector_gaps += cure.vector_gaps;
  }
  mend->needs.translations |=
      lack->replay.rule && is_above(lack->replay.producer, head, instruction);
  if (lack->dependency.rule && is_above(lack->dependency.producer, head, instruction))
    mend->needs.dependency_counters |= (uint8_t)lack->dependency.cure;
}

static void mend_block(Arena *arena, Flow *flow, const Function *function, uint32_t b,
                       MendList *mends) {
  const Block *block = &function->blocks.items[b];
  const Instruction *all = function->instructions.items;
  flow_restore(flow, flow->entries[b]);
  for (uint32_t i = block->first; i < block->end;) {
    const Instruction *head = &all[i];
    Mend mend = {.id = head->id};
    do {
      Lack lack = flow_step(flow, &all[i]);
      add_lack(&mend, flow, head, &all[i], &lack);
      i++;
    } while (i < block->end && all[i].flags & INSTRUCTION_BUNDLED);
    Needs needs = mend.needs;
    if (needs.wait.counters || needs.wait_states || needs.vector_gaps ||
        needs.dependency_counters || needs.translations)
      APPEND(arena, mends, mend);
  }
}

MendList mend_find(Arena *arena, const Machine *machine, const Function *function,
                   Assemble *assemble, void *context) {
  const InstructionList *parts = assemble_statements(arena, function, assemble, context);
  function = parts ? take_apart(arena, function, parts) : function;
  Flow flow = flow_solve(arena, machine, function, MEND_CAUTIOUS);
  MendList mends = {0};
  for (uint32_t b = 0; b < function->blocks.count; b++)
    mend_block(arena, &flow, function, b, &mends);
  return mends;
}
