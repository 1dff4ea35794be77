// Runs each block of both sides symbolically. A value is the original instruction that made it, and
// each memory is one more register. A write counts as reading what it replaces, since idle lanes
// and other addresses keep that; only SCC is replaced whole. So two blocks whose instructions pair
// off with equal inputs leave the same state, but perhaps for SCC.
//
// A block in which all lanes are active gets a second try, in which a vector register may have
// another name. A write that replaces it whole then reads nothing, and the registers that are live
// at the block's end must hold what they did.
#include "verify/comparison/comparison.h"

#include "isa/modifiers.h"
#include "isa/rewriting/renaming.h"
#include "registers/lanes.h"
#include "support/bitset.h"
#include "support/text.h"

#include <stdlib.h>

enum {
  CELL_MEMORY = CELL_FIRST_VIRTUAL,
  CELL_FENCE = CELL_MEMORY + MEMORY_COUNT, // which all read, and which what none may pass writes
  CELL_COUNT,
  MOST_CANDIDATES = 64, // with the same text, that are tried for one instruction
  MOST_RENAMED_CANDIDATES = 1024,
};

typedef struct Input {
  uint32_t cell, value; // the cell is the one in which the original had that value
  uint32_t home;        // the cell that the instruction names
  bool is_written;
} Input;

typedef LIST(Input) InputList;

// An original instruction.
typedef struct Record {
  const char *key;
  uint32_t index;
  uint32_t first_input, input_count;
  uint32_t taken; // in the first of a run of equal keys: how many from there on have partners
} Record;

typedef struct Runner {
  Comparison *comparison;
  const Block *blocks[SIDE_COUNT];
  uint32_t values[SIDE_COUNT][CELL_COUNT]; // one from another block means "as on entry"
  bool renames;
  uint32_t origins[CELL_SGPR]; // then, for each new cell's value, the cell that it had
  InputList inputs[SIDE_COUNT];
  LIST(Record) records;
} Runner;

// These may be added, dropped and moved: they change when things happen, and not what happens.
static bool only_paces(const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  // A count that is a symbol has no value yet.
  if (opcode_has(opcode, TRAIT_UNMODELLED) || instruction->flags & INSTRUCTION_SYMBOLIC)
    return false;
  if (opcode_has(opcode, TRAIT_WAIT))
    return !(instruction->flags & INSTRUCTION_BOUNDARY);
  return opcode_has(opcode, TRAIT_PADDING | TRAIT_META) || opcode->operation == OP_SET_PRIORITY;
}

static bool touches(const Instruction *instruction, uint32_t cell, uint32_t access) {
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    if (operand->flags & access && cell - operand->cell < operand->count)
      return true;
  }
  return false;
}

// Arithmetic on an address, whose literal is judged in the assembled file.
static bool takes_address(const Runner *runner, Side side, const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  return runner->comparison->roles[side][instruction->id] & (ROLE_RELOCATED | ROLE_ADDS_OFFSET) &&
         (opcode->kind == KIND_SCALAR || opcode->kind == KIND_VECTOR) &&
         !opcode_has(opcode, TRAIT_UNMODELLED | TRAIT_BRANCH | TRAIT_CALL | TRAIT_SIDE_EFFECTS);
}

// A plain write of EXEC needs no fence: all that it affects names EXEC as an operand.
static bool is_fence(const Runner *runner, Side side, const Instruction *instruction) {
  return instruction->flags & INSTRUCTION_BOUNDARY && !takes_address(runner, side, instruction) &&
         (opcode_has(instruction->opcode, TRAIT_UNMODELLED | TRAIT_BRANCH | TRAIT_SIDE_EFFECTS) ||
          !touches(instruction, CELL_EXEC, OPERAND_WRITE));
}

static uint32_t value_in(const Runner *runner, Side side, uint32_t cell) {
  uint32_t value = runner->values[side][cell];
  return value >= runner->blocks[SIDE_OLD]->first ? value : NONE;
}

static void add_input(Runner *runner, Side side, uint32_t cell, bool is_read, bool is_written) {
  Input input = {cell, value_in(runner, side, cell), cell, is_written};
  bool is_nameless = runner->renames && cell < CELL_SGPR;
  if (!is_read && (cell == CELL_SCC || is_nameless)) {
    input.value = NONE;
    input.cell = is_nameless ? CELL_VGPR : cell;
  } else if (is_nameless && side == SIDE_NEW && input.value != NONE) {
    input.cell = runner->origins[cell];
  }
  APPEND(runner->comparison->scratch, &runner->inputs[side], input);
}

static void add_inputs(Runner *runner, Side side, const Instruction *instruction) {
  bool keeps_bits = runner->renames && !instruction_replaces_result(instruction);
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    bool is_read = operand->flags & OPERAND_READ || (keeps_bits && operand_is_vector(operand));
    for (uint32_t k = 0; k < operand->count; k++)
      add_input(runner, side, operand->cell + k, is_read, operand->flags & OPERAND_WRITE);
  }
  Footprint footprint = comparison_footprint(instruction);
  for (Memory memory = 0; memory < MEMORY_COUNT; memory++)
    if ((footprint.reads | footprint.writes) >> memory & 1)
      add_input(runner, side, CELL_MEMORY + memory, true, footprint.writes >> memory & 1);
  add_input(runner, side, CELL_FENCE, true, is_fence(runner, side, instruction));
}

static void write_results(Runner *runner, Side side, uint32_t first_input, uint32_t value) {
  const InputList *inputs = &runner->inputs[side];
  for (uint32_t i = first_input; i < inputs->count; i++)
    if (inputs->items[i].is_written)
      runner->values[side][inputs->items[i].home] = value;
}

// Whether the new side's latest instruction names the registers that the record's does.
static bool keeps_names(const Runner *runner, const Record *record, bool only_results) {
  const InputList *new = &runner->inputs[SIDE_NEW];
  for (uint32_t i = 0; i < MINIMUM(new->count, record->input_count); i++)
    if ((new->items[i].is_written || !only_results) &&
        new->items[i].home != runner->inputs[SIDE_OLD].items[record->first_input + i].home)
      return false;
  return true;
}

// An instruction with a wide result may write some of it before it has read all its sources.
static bool overlaps_anew(const Instruction *old, const Instruction *new) {
  const Operand *was = old->operands, *is = new->operands;
  uint32_t count = MINIMUM(old->operand_count, new->operand_count);
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t k = 0; is[i].flags & OPERAND_WRITE && is[i].count > 1 && k < count; k++)
      if (operands_overlap(&is[i], &is[k]) && is[i].cell - is[k].cell != was[i].cell - was[k].cell)
        return true;
  return false;
}

static void note_origins(Runner *runner, const Record *record) {
  const InputList *new = &runner->inputs[SIDE_NEW];
  runner->comparison->is_renamed[record->index] = !keeps_names(runner, record, false);
  for (uint32_t i = 0; i < MINIMUM(new->count, record->input_count); i++)
    if (new->items[i].is_written && new->items[i].home < CELL_SGPR)
      runner->origins[new->items[i].home] =
          runner->inputs[SIDE_OLD].items[record->first_input + i].home;
}

// A branch is known by where it goes, whatever its label is called.
static const char *key_of(const Runner *runner, Side side, const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  if (runner->renames && !(instruction->flags & (INSTRUCTION_BOUNDARY | INSTRUCTION_SYMBOLIC)) &&
      !runner->comparison->roles[side][instruction->id])
    return instruction_without_vectors(runner->comparison->scratch, instruction);
  return opcode_has(opcode, TRAIT_BRANCH | TRAIT_CALL) || takes_address(runner, side, instruction)
             ? opcode->name
             : spelling_without_low_halves(runner->comparison->scratch, instruction->text);
}

static int compare_records(const void *first, const void *second) {
  const Record *a = first, *b = second;
  int order = strcmp(a->key, b->key);
  return order ? order : (a->index > b->index) - (a->index < b->index);
}

// The first of the record's inputs that is not as in `inputs`, or NONE.
static uint32_t first_mismatch(const Runner *runner, const Record *record, const Input *inputs,
                               uint32_t count) {
  const Input *own = runner->inputs[SIDE_OLD].items + record->first_input;
  for (uint32_t i = 0; i < MINIMUM(count, record->input_count); i++)
    if (own[i].cell != inputs[i].cell || own[i].value != inputs[i].value)
      return i;
  return NONE; // both lists end with the fence, so they are as long
}

static void run_original(Runner *runner) {
  Arena *scratch = runner->comparison->scratch;
  const Block *block = runner->blocks[SIDE_OLD];
  InputList *inputs = &runner->inputs[SIDE_OLD];
  runner->records.count = inputs->count = 0;
  for (uint32_t i = block->first; i < block->end; i++) {
    const Instruction *instruction = comparison_at(runner->comparison, SIDE_OLD, i);
    if (only_paces(instruction))
      continue;
    Record record = {key_of(runner, SIDE_OLD, instruction), i, .first_input = inputs->count};
    add_inputs(runner, SIDE_OLD, instruction);
    record.input_count = inputs->count - record.first_input;
    write_results(runner, SIDE_OLD, record.first_input, i);
    APPEND(scratch, &runner->records, record);
  }
  if (runner->records.count)
    qsort(runner->records.items, runner->records.count, sizeof(Record), compare_records);
}

// The unpaired record with this key that has the new side's latest inputs, and if possible its
// results' names; failing that, the first with this key; failing that, NULL.
static const Record *find_record(Runner *runner, const char *key) {
  Record *records = runner->records.items;
  const uint32_t *partners = runner->comparison->partners[SIDE_OLD];
  uint32_t low = 0, count = runner->records.count;
  for (uint32_t high = count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (strcmp(records[middle].key, key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  const Record *first = NULL, *renamed = NULL;
  uint32_t most = runner->renames ? MOST_RENAMED_CANDIDATES : MOST_CANDIDATES;
  const InputList *inputs = &runner->inputs[SIDE_NEW];
  for (uint32_t i = low < count ? low + records[low].taken : count, tried = 0;
       i < count && tried < most && strcmp(records[i].key, key) == 0; i++) {
    if (partners[records[i].index] != NONE) {
      records[low].taken += !first;
      continue;
    }
    if (first_mismatch(runner, &records[i], inputs->items, inputs->count) == NONE) {
      if (!runner->renames || keeps_names(runner, &records[i], true))
        return &records[i];
      renamed = renamed ? renamed : &records[i];
    }
    first = first ? first : &records[i];
    tried++;
  }
  return renamed ? renamed : first;
}

static const char *cell_name(Arena *arena, uint32_t cell) {
  static const char *const memories[] = {"LDS", "global memory", "scratch memory"};
  if (cell >= CELL_MEMORY)
    return memories[cell - CELL_MEMORY];
  Operand operand = {.cell = cell, .count = 1};
  return operand_describe(arena, &operand);
}

// The instruction that made a value, as it stands on `side`.
static const char *maker(const Runner *runner, Side side, uint32_t value) {
  const Comparison *comparison = runner->comparison;
  if (value == NONE)
    return "the block's start";
  return comparison_cite(comparison, side,
                         side == SIDE_OLD ? value : comparison->partners[SIDE_OLD][value]);
}

static void object_to_input(Runner *runner, uint32_t index, const Record *record, uint32_t at) {
  Comparison *comparison = runner->comparison;
  Input old = runner->inputs[SIDE_OLD].items[record->first_input + at];
  Input new = runner->inputs[SIDE_NEW].items[at];
  const Location *was = &comparison_at(comparison, SIDE_OLD, record->index)->location;
  const char *now = maker(runner, SIDE_NEW, new.value);
  const char *before = maker(runner, SIDE_OLD, old.value);
  if (old.cell != new.cell && runner->renames)
    comparison_object(comparison, index, "its %s does not hold what %s does at %s:%u",
                      cell_name(comparison->scratch, new.home),
                      cell_name(comparison->scratch, old.home), was->file, was->line);
  else if (old.cell != new.cell)
    comparison_object(comparison, index, "it means other registers than at %s:%u", was->file,
                      was->line);
  else if (old.cell == CELL_FENCE)
    comparison_doubt(comparison, index, "it crosses a boundary: it follows %s, but at %s:%u %s",
                     now, was->file, was->line, before);
  else
    // Two accesses may be to other bytes, and a write that is passed may never be read.
    (old.cell >= CELL_MEMORY || old.is_written ? comparison_doubt : comparison_object)(
        comparison, index, "it %s %s as left by %s, but at %s:%u as left by %s",
        old.is_written ? "writes" : "reads", cell_name(comparison->scratch, new.home), now,
        was->file, was->line, before);
}

static void run_changed(Runner *runner) {
  Comparison *comparison = runner->comparison;
  const Block *block = runner->blocks[SIDE_NEW];
  InputList *inputs = &runner->inputs[SIDE_NEW];
  bool sound = true; // after one fault, the values below it would all differ
  for (uint32_t i = block->first; i < block->end; i++) {
    const Instruction *instruction = comparison_at(comparison, SIDE_NEW, i);
    if (only_paces(instruction))
      continue;
    inputs->count = 0;
    add_inputs(runner, SIDE_NEW, instruction);
    const Record *record = find_record(runner, key_of(runner, SIDE_NEW, instruction));
    uint32_t mismatch = record ? first_mismatch(runner, record, inputs->items, inputs->count) : 0;
    if (mismatch != NONE && opcode_has(instruction->opcode, TRAIT_WAIT) &&
        !opcode_has(instruction->opcode, TRAIT_UNMODELLED))
      continue; // one more wait does no harm
    if (!record) {
      const Location *start =
          &comparison_at(comparison, SIDE_OLD, runner->blocks[SIDE_OLD]->first)->location;
      comparison_object(comparison, i, "the block at %s:%u has no such instruction", start->file,
                        start->line);
      sound = false;
      continue;
    }
    if (mismatch != NONE && sound)
      object_to_input(runner, i, record, mismatch);
    else if (sound && runner->renames &&
             overlaps_anew(comparison_at(comparison, SIDE_OLD, record->index), instruction))
      comparison_doubt(comparison, i, "its result overlaps a source, as that of %s did not",
                       comparison_cite(comparison, SIDE_OLD, record->index));
    sound &= mismatch == NONE;
    comparison->partners[SIDE_NEW][i] = record->index;
    comparison->partners[SIDE_OLD][record->index] = i;
    write_results(runner, SIDE_NEW, 0, record->index);
    if (runner->renames)
      note_origins(runner, record);
  }
}

static void check_nothing_lost(const Runner *runner) {
  Comparison *comparison = runner->comparison;
  uint32_t nearest = runner->blocks[SIDE_NEW]->first;
  for (uint32_t i = runner->blocks[SIDE_OLD]->first; i < runner->blocks[SIDE_OLD]->end; i++) {
    if (comparison->partners[SIDE_OLD][i] != NONE)
      nearest = comparison->partners[SIDE_OLD][i];
    else if (!only_paces(comparison_at(comparison, SIDE_OLD, i)))
      (opcode_has(comparison_at(comparison, SIDE_OLD, i)->opcode, TRAIT_WAIT | TRAIT_PADDING)
           ? comparison_doubt
           : comparison_object)(comparison, nearest, "this block lacks %s",
                                comparison_cite(comparison, SIDE_OLD, i));
  }
}

// The first use that a block makes of SCC: OPERAND_READ, OPERAND_WRITE, or 0 for none.
static uint32_t first_use_of_scc(const Function *function, const Block *block) {
  for (uint32_t i = block->first; i < block->end; i++) {
    if (touches(&function->instructions.items[i], CELL_SCC, OPERAND_READ))
      return OPERAND_READ;
    if (touches(&function->instructions.items[i], CELL_SCC, OPERAND_WRITE))
      return OPERAND_WRITE;
  }
  return 0;
}

// The blocks after which something may read SCC.
static Word *find_scc_live_out(Arena *arena, const Function *function) {
  const Block *blocks = function->blocks.items;
  Word *live = bitset_create(arena, function->blocks.count);
  IndexList needing = {0};
  for (uint32_t b = 0; b < function->blocks.count; b++)
    if (first_use_of_scc(function, &blocks[b]) == OPERAND_READ)
      APPEND(arena, &needing, b);
  while (needing.count) {
    const IndexList *above = &blocks[needing.items[--needing.count]].predecessors;
    for (uint32_t i = 0; i < above->count; i++) {
      uint32_t b = above->items[i];
      if (!bitset_has(live, b) && !first_use_of_scc(function, &blocks[b]))
        APPEND(arena, &needing, b);
      bitset_add(live, b);
    }
  }
  return live;
}

static void run_block(Runner *runner) {
  run_original(runner);
  run_changed(runner);
  check_nothing_lost(runner);
}

static void run_block_again(Runner *runner, uint32_t differences) {
  Comparison *comparison = runner->comparison;
  comparison->differences.count = differences;
  memset(runner->values, 0xff, sizeof runner->values);
  for (Side side = 0; side < SIDE_COUNT; side++)
    for (uint32_t i = runner->blocks[side]->first; i < runner->blocks[side]->end; i++)
      comparison->partners[side][i] = NONE;
  run_block(runner);
}

static void check_live_vectors(Runner *runner, const Word *live) {
  FOR_EACH_BIT (cell, live, bitset_words(CELL_SGPR)) {
    uint32_t old = value_in(runner, SIDE_OLD, cell), new = value_in(runner, SIDE_NEW, cell);
    if (old == new && (new == NONE || runner->origins[cell] == cell))
      continue;
    comparison_doubt(runner->comparison, runner->blocks[SIDE_NEW]->end - 1,
                     "later code may read %s as left by %s, and before as left by %s",
                     cell_name(runner->comparison->scratch, cell), maker(runner, SIDE_NEW, new),
                     maker(runner, SIDE_OLD, old));
    return;
  }
}

// The block has had differences since the first `found`. Where renaming explains few of them, as
// when one operand is wrong, they stand.
static void try_renaming(Runner *runner, const Word *live, uint32_t found) {
  Comparison *comparison = runner->comparison;
  uint32_t strictly = comparison->differences.count;
  if (!comparison->is_renamed)
    comparison->is_renamed =
        NEW(comparison->scratch, bool, comparison->functions[SIDE_OLD]->instructions.count);
  runner->renames = true;
  run_block_again(runner, found);
  if (comparison->differences.count == found)
    check_live_vectors(runner, live);
  runner->renames = false;
  if (comparison->differences.count + 1 >= strictly)
    run_block_again(runner, found);
}

void comparison_check_values(Comparison *comparison) {
  const Function *original = comparison->functions[SIDE_OLD];
  Runner *runner = NEW(comparison->scratch, Runner, 1);
  runner->comparison = comparison;
  memset(runner->values, 0xff, sizeof runner->values);
  const Word *scc_live_out = find_scc_live_out(comparison->scratch, original);
  const Lanes *lanes = NULL;
  for (uint32_t b = 0; b < original->blocks.count; b++) {
    for (Side side = 0; side < SIDE_COUNT; side++)
      runner->blocks[side] = &comparison->functions[side]->blocks.items[b];
    uint32_t found = comparison->differences.count;
    run_block(runner);
    if (comparison->may_rename && comparison->differences.count > found) {
      lanes = lanes ? lanes : lanes_find(comparison->scratch, original);
      comparison->may_rename = lanes != NULL;
      if (lanes && lanes->is_whole[b])
        try_renaming(runner, lanes->live_out[b], found);
    }
    uint32_t old = value_in(runner, SIDE_OLD, CELL_SCC), new = value_in(runner, SIDE_NEW, CELL_SCC);
    if (found == comparison->differences.count && old != new && bitset_has(scc_live_out, b))
      comparison_object(comparison, runner->blocks[SIDE_NEW]->end - 1,
                        "a later block reads scc as left by %s, and before as left by %s",
                        maker(runner, SIDE_NEW, new), maker(runner, SIDE_OLD, old));
  }
}
