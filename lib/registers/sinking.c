#include "registers/sinking.h"

#include "dag/dag.h"
#include "support/partition.h"

#include <stdlib.h>

// Costs are shares of a vector register.
enum { VECTOR_COST = 64, SCALAR_COST = 8 };

// The instructions that write one register, with any others that they write, such as a carry. They
// move together.
typedef struct Recipe {
  IndexList code;
  IndexList readers; // other instructions
  bool fixed;
  bool waits;                   // a result is live through a matrix loop
  int32_t kept_cost, sunk_cost; // of its results, and of its sources, in that loop
  uint32_t anchor;              // the instruction above which it goes, or NONE
} Recipe;

typedef struct Sinker {
  Arena *arena;
  const Function *function;
  uint32_t *parent;      // of each register; a root has a recipe
  Recipe *recipes;       // of each register
  uint32_t *block, *run; // of each instruction. A run lies between two boundaries.
  Word *changing;        // the cells that have two writers
  Word *unwritten;       // those that may be read before they are written
  Word *waiting;         // those that are live through a matrix loop that does not name them
  Word *looping;         // those that are live in one, and will stay so
  int32_t spare_sgprs;
} Sinker;

static Recipe *recipe_of(const Sinker *sinker, const Operand *operand) {
  return &sinker->recipes[partition_root(sinker->parent, (uint32_t)operand->value)];
}

// NULL if it writes no virtual register.
static const Operand *first_result(const Instruction *instruction) {
  for (uint32_t k = 0; k < instruction->operand_count; k++)
    if (operand_is_virtual(&instruction->operands[k]) &&
        instruction->operands[k].flags & OPERAND_WRITE)
      return &instruction->operands[k];
  return NULL;
}

static void find_writers(Sinker *sinker) {
  const Function *function = sinker->function;
  Word *written = bitset_create(sinker->arena, function->cell_count);
  for (uint32_t b = 0, run = 0; b < function->blocks.count; b++, run++)
    for (uint32_t i = function->blocks.items[b].first; i < function->blocks.items[b].end; i++) {
      const Instruction *instruction = &function->instructions.items[i];
      sinker->block[i] = b;
      sinker->run[i] = run;
      run += (instruction->flags & INSTRUCTION_BOUNDARY) != 0;
      FOR_EACH_CELL (cell, instruction, OPERAND_WRITE) {
        bitset_add(bitset_has(written, cell) ? sinker->changing : written, cell);
        if (operand_is_virtual(cell_of))
          sinker->parent[partition_root(sinker->parent, (uint32_t)cell_of->value)] =
              partition_root(sinker->parent, (uint32_t)first_result(instruction)->value);
      }
    }
}

static void survey_loop(Sinker *sinker, const Liveness *liveness, const Loop *loop) {
  const Function *function = sinker->function;
  Word *named = bitset_create(sinker->arena, function->cell_count);
  bool has_matrix = false;
  for (uint32_t b = 0; b < loop->blocks.count; b++) {
    const Block *block = &function->blocks.items[loop->blocks.items[b]];
    for (uint32_t i = block->first; i < block->end; i++) {
      has_matrix |= function->instructions.items[i].opcode->kind == KIND_MATRIX;
      FOR_EACH_CELL (cell, &function->instructions.items[i], OPERAND_READ | OPERAND_WRITE)
        bitset_add(named, cell);
    }
  }
  for (uint32_t w = 0; has_matrix && w < liveness->words; w++) {
    sinker->waiting[w] |= liveness->live_out[loop->header][w] & ~named[w];
    sinker->looping[w] |= liveness->live_out[loop->header][w] & named[w];
  }
}

static void add_to_recipes(Sinker *sinker, uint32_t i) {
  const Instruction *instruction = &sinker->function->instructions.items[i];
  const Operand *result = first_result(instruction);
  Recipe *own = result ? recipe_of(sinker, result) : &(Recipe){0};
  APPEND(sinker->arena, &own->code, i);
  own->fixed |= !(instruction->flags & INSTRUCTION_PURE) ||
                instruction->flags & INSTRUCTION_HALF_CELLS ||
                instruction->opcode->kind == KIND_MATRIX ||
                sinker->block[i] != sinker->block[own->code.items[0]];
  FOR_EACH_CELL (cell, instruction, OPERAND_READ | OPERAND_WRITE) {
    if (!operand_is_virtual(cell_of))
      continue;
    Recipe *named = recipe_of(sinker, cell_of);
    bool can_be_copied =
        named != own && cell_of->file == FILE_VGPR && !(cell_of->flags & OPERAND_FIXED);
    own->fixed |= bitset_has(sinker->unwritten, cell) ||
                  (bitset_has(sinker->changing, cell) && !can_be_copied);
    // Such a reader may look at lanes that are not active.
    named->fixed |= named != own && cell_of->flags & OPERAND_FIXED;
    if (named == own)
      own->waits |= bitset_has(sinker->waiting, cell);
    else if (!named->readers.count || named->readers.items[named->readers.count - 1] != i)
      APPEND(sinker->arena, &named->readers, i);
  }
}

// A source's cost is shared among its readers, and it may itself be computed again.
static void find_costs(const Sinker *sinker, Recipe *recipe) {
  for (uint32_t i = 0; i < recipe->code.count; i++) {
    const Instruction *instruction = &sinker->function->instructions.items[recipe->code.items[i]];
    FOR_EACH_CELL (cell, instruction, OPERAND_READ | OPERAND_WRITE) {
      if (!operand_is_virtual(cell_of))
        continue;
      int32_t cost = cell_of->file == FILE_SGPR ? SCALAR_COST : VECTOR_COST;
      const Recipe *source = recipe_of(sinker, cell_of);
      if (cell_of->flags & OPERAND_WRITE)
        recipe->kept_cost += cost;
      if (source == recipe ||
          (bitset_has(sinker->looping, cell) && !bitset_has(sinker->changing, cell)))
        continue;
      if (!source->fixed && source->sunk_cost < source->kept_cost)
        cost = cost * source->sunk_cost / source->kept_cost;
      recipe->sunk_cost += cost / (int32_t)source->readers.count;
    }
  }
}

// Where the instruction will stand.
static uint32_t place_of(const Sinker *sinker, uint32_t i) {
  const Operand *result = first_result(&sinker->function->instructions.items[i]);
  return result && recipe_of(sinker, result)->anchor != NONE ? recipe_of(sinker, result)->anchor
                                                             : i;
}

// The readers must share a run, and so their active lanes. Lanes may leave a loop on different
// trips, so nothing sinks out of one.
static uint32_t find_anchor(const Sinker *sinker, const Recipe *recipe) {
  const Function *function = sinker->function;
  uint32_t anchor = place_of(sinker, recipe->readers.items[0]);
  for (uint32_t i = 1; i < recipe->readers.count; i++) {
    uint32_t place = place_of(sinker, recipe->readers.items[i]);
    if (sinker->run[place] != sinker->run[anchor])
      return NONE;
    anchor = MINIMUM(anchor, place);
  }
  uint32_t from = sinker->block[recipe->code.items[0]], to = sinker->block[anchor];
  uint32_t left = function->blocks.items[from].loop, entered = function->blocks.items[to].loop;
  if (from == to || function->instructions.items[anchor].flags & INSTRUCTION_BOUNDARY ||
      (left != NONE && !loop_has_block(&function->loops.items[left], to)) ||
      (entered != NONE && function->loops.items[entered].innermost))
    return NONE;
  return anchor;
}

// Makes the sources wait in the results' place. False if there are too few SGPRs for that.
static bool pass_on_waiting(Sinker *sinker, const Recipe *recipe) {
  const Instruction *all = sinker->function->instructions.items;
  int32_t spare = sinker->spare_sgprs;
  for (uint32_t i = 0; i < recipe->code.count; i++)
    FOR_EACH_CELL (cell, &all[recipe->code.items[i]], OPERAND_READ | OPERAND_WRITE)
      if (operand_is_virtual(cell_of) && cell_of->file == FILE_SGPR) {
        bool live = bitset_has(sinker->waiting, cell) || bitset_has(sinker->looping, cell);
        spare +=
            recipe_of(sinker, cell_of) == recipe ? live && cell_of->flags & OPERAND_WRITE : -!live;
      }
  if (spare < MINIMUM(sinker->spare_sgprs, 0))
    return false;
  sinker->spare_sgprs = spare;
  for (uint32_t i = 0; i < recipe->code.count; i++)
    FOR_EACH_CELL (cell, &all[recipe->code.items[i]], OPERAND_READ)
      if (operand_is_virtual(cell_of)) {
        bitset_add(sinker->waiting, cell);
        recipe_of(sinker, cell_of)->waits = true;
      }
  return true;
}

// The recipe that instruction `i` ends, if that could move; else NULL.
static Recipe *movable_recipe(const Sinker *sinker, uint32_t i) {
  const Operand *result = first_result(&sinker->function->instructions.items[i]);
  Recipe *recipe = result ? recipe_of(sinker, result) : NULL;
  return recipe && !recipe->fixed && recipe->readers.count &&
                 recipe->code.items[recipe->code.count - 1] == i
             ? recipe
             : NULL;
}

static int compare_sinks(const void *left, const void *right) {
  const Sink *a = left, *b = right;
  if (a->above != b->above)
    return a->above < b->above ? -1 : 1;
  return (a->instruction > b->instruction) - (a->instruction < b->instruction);
}

// An earlier copy that still holds what the operand reads, or NULL.
static const OperandCopy *find_copy(const Sinker *sinker, const RegisterEdits *edits,
                                    const uint32_t *written_at, uint32_t i, const Operand *source) {
  for (uint32_t c = edits->copies.count; c-- > 0;) {
    const OperandCopy *copy = &edits->copies.items[c];
    const Operand *held =
        &sinker->function->instructions.items[copy->instruction].operands[copy->operand];
    if (sinker->run[copy->instruction] != sinker->run[i])
      break;
    bool holds = held->cell == source->cell && held->count == source->count;
    for (uint32_t k = 0; holds && k < source->count; k++)
      holds = written_at[source->cell + k] <= copy->instruction;
    if (holds)
      return copy;
  }
  return NULL;
}

// LLVM may have given a source's register to a loop's counter too.
static RegisterEdits copy_changing_sources(Arena *arena, const Sinker *sinker) {
  const Function *function = sinker->function;
  uint32_t *written_at = NEW(sinker->arena, uint32_t, function->cell_count); // + 1
  RegisterEdits edits = {0};
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const Instruction *instruction = &function->instructions.items[i];
    for (uint32_t k = 0; place_of(sinker, i) != i && k < instruction->operand_count; k++) {
      const Operand *source = &instruction->operands[k];
      bool changes = false;
      for (uint32_t cell = 0; operand_is_virtual(source) && cell < source->count; cell++)
        changes |= bitset_has(sinker->changing, source->cell + cell);
      if (!changes)
        continue;
      const OperandCopy *shared = find_copy(sinker, &edits, written_at, i, source);
      OperandCopy copy = {i, k, shared ? shared->operand : NONE, shared ? shared->instruction : i};
      APPEND(arena, &edits.copies, copy);
    }
    FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
      written_at[cell] = i + 1;
  }
  return edits;
}

EditScript sinks_find(Arena *arena, const Liveness *liveness, int32_t spare_sgprs) {
  const Function *function = liveness->function;
  uint32_t count = function->instructions.count;
  Arena *scratch = arena_scratch(arena);
  Sinker sinker = {scratch,
                   function,
                   order_identity(scratch, function->registers.count),
                   NEW(scratch, Recipe, function->registers.count),
                   NEW(scratch, uint32_t, count),
                   NEW(scratch, uint32_t, count),
                   bitset_create(scratch, function->cell_count),
                   liveness_at(scratch, liveness, 0, 0),
                   bitset_create(scratch, function->cell_count),
                   bitset_create(scratch, function->cell_count),
                   spare_sgprs};
  find_writers(&sinker);
  for (uint32_t i = 0; i < function->loops.count; i++)
    if (function->loops.items[i].innermost)
      survey_loop(&sinker, liveness, &function->loops.items[i]);
  for (uint32_t r = 0; r < function->registers.count; r++)
    sinker.recipes[r].anchor = NONE;
  for (uint32_t i = 0; i < count; i++)
    add_to_recipes(&sinker, i);
  for (uint32_t i = 0; i < count; i++)
    if (movable_recipe(&sinker, i))
      find_costs(&sinker, movable_recipe(&sinker, i));
  SinkList sinks = {0};
  for (uint32_t i = count; i-- > 0;) {
    Recipe *recipe = movable_recipe(&sinker, i);
    if (!recipe || !recipe->waits || recipe->sunk_cost >= recipe->kept_cost)
      continue;
    uint32_t anchor = find_anchor(&sinker, recipe);
    if (anchor == NONE || !pass_on_waiting(&sinker, recipe))
      continue;
    recipe->anchor = anchor;
    if (first_result(&function->instructions.items[anchor]))
      recipe_of(&sinker, first_result(&function->instructions.items[anchor]))->fixed = true;
    for (uint32_t k = 0; k < recipe->code.count; k++)
      APPEND(arena, &sinks, (Sink){recipe->code.items[k], anchor});
  }
  if (sinks.count)
    qsort(sinks.items, sinks.count, sizeof(Sink), compare_sinks);
  EditScript script = {.registers = copy_changing_sources(arena, &sinker), .sinks = sinks};
  arena_destroy(scratch);
  return script;
}
