#include "program/conditions.h"

#include "isa/operands.h"
#include "support/names.h"
#include "support/text.h"

enum { MOST_CONDITIONS = 64, FIRST_CELL = CELL_SGPR, CELL_COUNT = CELL_SCC + 1 - CELL_SGPR };

// What a branch depends on: the register that it reads, or the comparison that set SCC.
typedef struct Test {
  uint32_t block;
  const Instruction *reader; // its sources are the condition's registers
  uint32_t condition;
  bool taken;
} Test;

typedef struct Finder {
  Arena *arena;
  Names conditions;
  IndexList uses; // by condition
  LIST(Test) tests;
} Finder;

static void add_test(Finder *finder, const char *condition, Test test) {
  test.condition = names_find(&finder->conditions, condition);
  if (test.condition >= finder->uses.count) {
    names_set(&finder->conditions, condition, test.condition = finder->uses.count);
    APPEND(finder->arena, &finder->uses, 0);
  }
  finder->uses.items[test.condition]++;
  APPEND(finder->arena, &finder->tests, test);
}

static bool is_opaque(const Instruction *instruction) {
  return opcode_has(instruction->opcode, TRAIT_CALL | TRAIT_UNMODELLED | TRAIT_INLINE_ASM);
}

static bool changes_source(const Instruction *writer, const Instruction *reader) {
  return instruction_feeds(writer, reader) || is_opaque(writer);
}

// A name that is the same for a comparison and its opposite, or NULL if this is no comparison.
static const char *name_comparison(Arena *arena, const Instruction *compare, bool *opposite) {
  // Floats are left out: for them, a relation and its opposite may both be false.
  const Opcode *opcode = compare->opcode;
  if (opcode->compared == INTEGER_NONE || compare->flags & INSTRUCTION_SYMBOLIC)
    return NULL;
  uint32_t relation = opcode->operation - OP_COMPARE_EQ;
  *opposite = relation % 2;
  Text text = {.arena = arena};
  text_print(&text, "%u %u", relation / 2, opcode->compared);
  for (uint32_t i = 0; i < compare->operand_count; i++) {
    const Operand *operand = &compare->operands[i];
    bool followed = operand->count ? operand->file == FILE_SGPR && !operand_is_virtual(operand)
                                   : operand->flags & OPERAND_IMMEDIATE;
    if (!followed && !(operand->flags & OPERAND_WRITE))
      return NULL;
    text_print(&text, " %u:%lld", operand->cell, (long long)operand->value);
  }
  return text_string(&text);
}

static void add_comparison(Finder *finder, const Instruction *first, Test test) {
  const Instruction *branch = test.reader, *compare = branch;
  while (compare > first && !changes_source(compare - 1, branch))
    compare--;
  if (compare-- == first)
    return;
  bool opposite = false;
  const char *name = name_comparison(finder->arena, compare, &opposite);
  for (const Instruction *between = compare + 1; name && between < branch; between++)
    if (changes_source(between, compare))
      return;
  if (name)
    add_test(finder, name, (Test){test.block, compare, .taken = test.taken != opposite});
}

static void add_tests(Finder *finder, const Function *function, uint32_t b) {
  static const struct {
    Operation operation;
    const char *condition;
    bool taken;
  } branches[] = {
      {OP_BRANCH_SCC0, "scc", false},   {OP_BRANCH_SCC1, "scc", true},
      {OP_BRANCH_VCCZ, "vcc", false},   {OP_BRANCH_VCCNZ, "vcc", true},
      {OP_BRANCH_EXECZ, "exec", false}, {OP_BRANCH_EXECNZ, "exec", true},
  };
  const Block *block = &function->blocks.items[b];
  const uint32_t *next = block->successors.items;
  if (block->successors.count != 2 || (next[0] == b + 1) == (next[1] == b + 1))
    return;
  const Instruction *branch = &function->instructions.items[block->end - 1];
  for (size_t i = 0; i < COUNT_OF(branches); i++) {
    if (branch->opcode->operation != branches[i].operation)
      continue;
    Test test = {b, branch, .taken = branches[i].taken};
    add_test(finder, branches[i].condition, test);
    add_comparison(finder, &function->instructions.items[block->first], test);
  }
}

// Gives a bit to each condition that is tested twice, and notes the cells that it depends on.
static bool number_conditions(Finder *finder, BlockConditions *blocks, ConditionSet *dependents) {
  ConditionSet *bits = NEW(finder->arena, ConditionSet, finder->uses.count);
  uint32_t count = 0;
  for (uint32_t c = 0; c < finder->uses.count && count < MOST_CONDITIONS; c++)
    if (finder->uses.items[c] > 1)
      bits[c] = (ConditionSet)1 << count++;
  for (uint32_t i = 0; i < finder->tests.count; i++) {
    const Test *test = &finder->tests.items[i];
    blocks[test->block].tested |= bits[test->condition];
    blocks[test->block].taken |= test->taken ? bits[test->condition] : 0;
    FOR_EACH_CELL (cell, test->reader, OPERAND_READ)
      if (cell - FIRST_CELL < CELL_COUNT)
        dependents[cell - FIRST_CELL] |= bits[test->condition];
  }
  return count;
}

static void find_live(const Function *function, BlockConditions *blocks) {
  for (bool grew = true; grew;) {
    grew = false;
    for (uint32_t b = function->blocks.count; b-- > 0;) {
      const IndexList *successors = &function->blocks.items[b].successors;
      ConditionSet live = blocks[b].tested;
      for (uint32_t i = 0; i < successors->count; i++)
        live |= blocks[successors->items[i]].live;
      live &= ~blocks[b].changed;
      grew |= live != blocks[b].live;
      blocks[b].live = live;
    }
  }
}

BlockConditions *conditions_find(Arena *arena, const Function *function) {
  Finder finder = {arena, .conditions.arena = arena};
  for (uint32_t b = 0; b < function->blocks.count; b++)
    add_tests(&finder, function, b);
  BlockConditions *blocks = NEW(arena, BlockConditions, function->blocks.count);
  ConditionSet dependents[CELL_COUNT] = {0};
  if (!number_conditions(&finder, blocks, dependents))
    return NULL;
  for (uint32_t b = 0; b < function->blocks.count; b++)
    for (uint32_t i = function->blocks.items[b].first; i < function->blocks.items[b].end; i++) {
      const Instruction *instruction = &function->instructions.items[i];
      blocks[b].changed |= is_opaque(instruction) ? ~(ConditionSet)0 : 0;
      FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
        blocks[b].changed |= cell - FIRST_CELL < CELL_COUNT ? dependents[cell - FIRST_CELL] : 0;
    }
  find_live(function, blocks);
  return blocks;
}
