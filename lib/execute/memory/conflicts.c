// One wave passes each block once, with the registers that a path to it leaves. What vector memory
// gives is data, and an address that is made of data is unknown. Arguments and other scalars get
// made-up values, a power of two in one walk and odd ones in another. A conflict is known if it is
// the same in both.
#include "execute/memory/conflicts.h"

#include "execute/alu/alu.h"
#include "execute/kernel.h"
#include "isa/semantics/decode.h"
#include "machine/timing/banks.h"
#include "support/limits.h"

#include <string.h>

// Spills pass through further cells.
enum { SPILL_CELLS = 1024, CELLS = CELL_SGPR + SPILL_CELLS };

// The value that a cell had before it was written.
typedef struct Overwritten {
  uint32_t cell;
  bool was_known;
  uint32_t lanes; // their place in `kept`
} Overwritten;

// A block that waits for its turn, with the state in which it is entered.
typedef struct Fork {
  uint32_t block, overwritten, kept;
  Registers registers;
} Fork;

typedef struct KeptLanes {
  Lanes lanes;
} KeptLanes;

typedef struct Walk {
  Arena *arena;
  const Machine *machine;
  const Function *function;
  ActionDecoder decoder;
  Action **actions; // by block, once it is reached
  bool is_odd;
  Registers registers;
  bool known[CELLS];
  LIST(Overwritten) overwritten;
  LIST(KeptLanes) kept;
  LIST(Fork) forks;
  Conflict *conflicts; // by instruction
} Walk;

static uint32_t made_up(const Walk *walk, uint32_t salt) {
  return walk->is_odd ? MADE_UP + 1 + 2 * (salt % 1024) : MADE_UP;
}

static void overwrite(Walk *walk, uint32_t cell, bool is_known) {
  if (walk->forks.count && (is_known || walk->known[cell]))
    APPEND(walk->arena, &walk->overwritten,
           (Overwritten){cell, walk->known[cell], walk->kept.count});
  if (walk->forks.count && walk->known[cell]) {
    APPEND(walk->arena, &walk->kept, (KeptLanes){0});
    memcpy(&walk->kept.items[walk->kept.count - 1], walk->registers.vectors[cell], sizeof(Lanes));
  }
  walk->known[cell] = is_known;
}

static void return_to(Walk *walk, const Fork *fork) {
  while (walk->overwritten.count > fork->overwritten) {
    Overwritten old = walk->overwritten.items[--walk->overwritten.count];
    walk->known[old.cell] = old.was_known;
    if (old.was_known)
      memcpy(walk->registers.vectors[old.cell], &walk->kept.items[old.lanes], sizeof(Lanes));
  }
  walk->kept.count = fork->kept;
  walk->registers = fork->registers;
}

static bool is_known(const Walk *walk, const Term *term) {
  for (uint32_t word = 0; term->kind == TERM_VECTOR && word < term->count; word++)
    if (!walk->known[term->cell + word])
      return false;
  return term->kind != TERM_SYMBOL && !term->is_relative;
}

static void set_result(Walk *walk, const Action *action, const Term *term, bool is_known) {
  for (uint32_t word = 0; term_is_register(term) && word < term->count; word++) {
    if (term->kind == TERM_VECTOR)
      overwrite(walk, term->cell + word, is_known);
    else if (!is_known)
      *scalar_at(&walk->registers, term->cell + word) =
          term == &action->flag ? 0 - (uint32_t)walk->is_odd
                                : made_up(walk, action->instruction->id + word);
  }
}

static void compute(Walk *walk, const Action *action) {
  bool known = action->verb < VERB_MATRIX && !walk->registers.indexed;
  for (const Action *half = action; half; half = half->twin) {
    known &= half->verb != VERB_SCRAMBLE && !half->result.is_relative;
    for (uint32_t i = 0; i < half->source_count; i++)
      known &= is_known(walk, &half->sources[i]);
  }
  for (const Action *half = action; half; half = half->twin) {
    set_result(walk, half, &half->result, known);
    set_result(walk, half, &half->flag, known);
  }
  if (known)
    alu_execute(&walk->registers, action);
}

static void copy_cells(Walk *walk, uint32_t to, uint32_t from, uint32_t count) {
  for (uint32_t word = 0; word < count; word++) {
    overwrite(walk, to + word, walk->known[from + word]);
    memcpy(walk->registers.vectors[to + word], walk->registers.vectors[from + word], sizeof(Lanes));
  }
}

// Returns whether the access is a spill or a reload.
static bool pass_spill(Walk *walk, const Action *action) {
  const Term *sources = action->sources;
  const Term *data = action->verb == VERB_LOAD ? &action->result : &sources[AT_DATA];
  Addresses addresses;
  if (sources[AT_VECTOR].kind || data->kind != TERM_VECTOR || action->access.bytes < 4 ||
      action->verb > VERB_STORE)
    return false;
  addresses_find(&walk->registers, action, &addresses);
  uint64_t slot =
      addresses.in_scratch ? addresses.at[__builtin_ctzll(addresses.in_scratch)] / 4 : SPILL_CELLS;
  if (slot + data->count > SPILL_CELLS)
    return false;
  uint32_t cell = CELL_SGPR + (uint32_t)slot;
  if (action->verb == VERB_LOAD)
    copy_cells(walk, data->cell, cell, data->count);
  else
    copy_cells(walk, cell, data->cell, data->count);
  return true;
}

// An address that splits words is a sign that v0 was not the thread's number.
static Conflict conflict_of(const Walk *walk, const Action *action) {
  Addresses addresses;
  if (action->access.space != SPACE_LDS || !is_known(walk, &action->sources[AT_VECTOR]))
    return (Conflict){0};
  addresses_find(&walk->registers, action, &addresses);
  FOR_EACH_LANE (lane, addresses.lanes)
    if (addresses.at[lane] % MINIMUM(action->access.bytes, 4))
      return (Conflict){0};
  return banks_conflict(walk->machine->architecture, walk->registers.lanes, action, addresses.lanes,
                        addresses.at);
}

// Made-up values may switch off all lanes, where real ones would not.
static void keep_lanes_on(Registers *registers) {
  for (uint32_t word = registers_exec(registers) ? 2 : 0; word < 2; word++)
    *scalar_at(registers, CELL_EXEC + word) = (uint32_t)(all_lanes(registers->lanes) >> 32 * word);
}

static const Action *actions_of(Walk *walk, uint32_t index) {
  const Block *block = &walk->function->blocks.items[index];
  if (!walk->actions[index]) {
    walk->actions[index] = NEW(walk->arena, Action, block->end - block->first);
    for (uint32_t i = block->first; i < block->end; i++)
      walk->actions[index][i - block->first] =
          action_decode(&walk->decoder, &walk->function->instructions.items[i]);
  }
  return walk->actions[index];
}

// Returns whether its branch is taken.
static bool pass_block(Walk *walk, uint32_t index) {
  const Block *block = &walk->function->blocks.items[index];
  const Action *action = actions_of(walk, index);
  bool jumps = false;
  for (uint32_t i = block->first; i < block->end; i++, action++) {
    if (verb_is_access(action->verb)) {
      walk->conflicts[i] = conflict_of(walk, action);
      if (!pass_spill(walk, action))
        set_result(walk, action, &action->result, false);
    } else if (action->verb == VERB_BRANCH) {
      jumps |= !term_scalar(&walk->registers, action->sources) == action->inverts;
    } else if (action->verb == VERB_INDEX) {
      alu_execute(&walk->registers, action);
    } else if (action->verb == VERB_CALL || action->verb == VERB_UNKNOWABLE) {
      for (uint32_t cell = 0; cell < CELL_SGPR; cell++)
        overwrite(walk, cell, false);
    } else if (action->verb && action->verb < VERB_LOAD) {
      compute(walk, action);
    }
    keep_lanes_on(&walk->registers);
  }
  return jumps;
}

// The way that the branch takes comes first, so that a block is entered by a path that can occur.
static void pass_blocks(Walk *walk, uint32_t first) {
  bool *is_passed = NEW(walk->arena, bool, walk->function->blocks.count);
  APPEND(walk->arena, &walk->forks, (Fork){first, .registers = walk->registers});
  while (walk->forks.count) {
    Fork fork = walk->forks.items[--walk->forks.count];
    return_to(walk, &fork);
    if (is_passed[fork.block])
      continue;
    is_passed[fork.block] = true;
    bool jumps = pass_block(walk, fork.block);
    const IndexList *successors = &walk->function->blocks.items[fork.block].successors;
    for (int is_taken = 0; is_taken < 2; is_taken++)
      for (uint32_t i = 0; i < successors->count; i++)
        if (((successors->items[i] != fork.block + 1) == jumps) == is_taken)
          APPEND(walk->arena, &walk->forks,
                 (Fork){successors->items[i], walk->overwritten.count, walk->kept.count,
                        walk->registers});
  }
}

// In a function that is called, and in a loop that is cut out of its kernel, v0 may be anything.
static bool has_thread_number(Walk *walk, uint32_t block) {
  const Function *function = walk->function;
  const Instruction *last = &function->instructions.items[function->instructions.count - 1];
  return function->is_kernel || (function->blocks.items[block].loop == NONE &&
                                 action_decode(&walk->decoder, last).verb != VERB_JUMP);
}

static Conflict *walk_once(Walk *walk, uint32_t block, bool is_odd) {
  Registers *registers = &walk->registers;
  Lanes *vectors = NEW(walk->arena, Lanes, CELLS);
  *registers = registers_start(vectors, walk->machine, walk->decoder.wave_size,
                               (const uint32_t[]){LIMIT_RUN_THREADS, 1, 1}, 0);
  walk->is_odd = is_odd;
  for (uint32_t cell = CELL_SGPR; cell < CELL_VCC; cell++)
    *scalar_at(registers, cell) = made_up(walk, cell);
  memset(walk->known, false, sizeof(walk->known));
  memset(walk->known, has_thread_number(walk, block),
         walk->machine->architecture == ARCHITECTURE_GFX908 ? 3 : 1);
  walk->overwritten.count = walk->kept.count = 0;
  walk->conflicts = NEW(walk->arena, Conflict, walk->function->instructions.count);
  pass_blocks(walk, block);
  return walk->conflicts;
}

void conflicts_mark(Arena *arena, const Machine *machine, const Function *function,
                    uint32_t entry) {
  Instruction *instructions = function->instructions.items;
  bool has_lds = false;
  for (uint32_t i = entry; i < function->instructions.count; i++)
    has_lds |= instructions[i].opcode->kind == KIND_LDS;
  uint32_t block = 0;
  while (block < function->blocks.count && function->blocks.items[block].end <= entry)
    block++;
  if (!has_lds || block == function->blocks.count)
    return;
  Arena *scratch = arena_scratch(arena);
  uint32_t lanes = function->wave_size ? function->wave_size : machine->wave_size;
  Walk walk = {scratch,
               machine,
               function,
               {scratch, machine->wait_encoding, lanes, {.arena = scratch}},
               .actions = NEW(scratch, Action *, function->blocks.count)};
  const Conflict *first = walk_once(&walk, block, false), *second = walk_once(&walk, block, true);
  for (uint32_t i = 0; i < function->instructions.count; i++)
    banks_mark(arena, function->opcodes, &instructions[i], &first[i], &second[i]);
  arena_destroy(scratch);
}
