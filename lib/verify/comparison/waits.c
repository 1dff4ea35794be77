// A wait may guard memory and not a register, and nothing in the text says which. So whatever the
// original's waits had retired before an access to any memory, a barrier or a block's end, the new
// waits must have retired there too. What is not seen, such as a caller's load, may write any
// register, and must be retired before every instruction. A wait may also guard the registers that
// an operation reads.
#include "verify/comparison/comparison.h"

#include "isa/operands.h"
#include "program/address.h"

#include <string.h>

// An operation's age is how many that complete in order have followed it on its counter. One that
// completes out of order has no age, and only a wait for 0 retires it.
enum { OLDEST = 63, NO_AGE, AGE_COUNT };

// A release or an acquire looks like any other wait, and orders accesses to all memories. Two
// accesses are free of it only if both lack one of the first two traits.
enum {
  NOT_LDS_READ = 1 << 0, // LDS serves a wave's reads in order, so two need only keep theirs
  NOT_BULK = 1 << 1,     // two loads of data are no handshake, if a register explains the wait
  ANY_ACCESS = NOT_LDS_READ | NOT_BULK,
  ACCESS_KINDS,
  IS_OPERATION = 1 << 2,
  IS_ACCESS = 1 << 3, // as a lane permutation is not
  IS_UNSEEN = 1 << 4,
  ANYTHING = ANY_ACCESS | IS_OPERATION | IS_ACCESS | IS_UNSEEN,
};

// For one counter at a block's start, by age on the old side: the operations that neither side has
// retired on some path, taken as one.
typedef struct Carried {
  uint32_t example; // an instruction of the old side; NONE for what was pending on entry
  uint8_t new_age;  // the least
  uint8_t kinds;    // none if there is no such operation
} Carried;

typedef struct Counted {
  uint32_t example;
  uint8_t kinds;
  bool in_order, is_carried;
  int32_t number[SIDE_COUNT];      // in order of issue: from 1 in the block, and from 0 down before
  uint32_t retired_at[SIDE_COUNT]; // the wait that does it, or NONE
  uint32_t next;                   // that the same old wait retires
} Counted;

typedef struct Tracker {
  Comparison *comparison;
  Counter counter;
  // An operation whose order is in doubt is tried both ways, as the original may rely on either.
  bool trusts_order, has_doubts;
  const Block *blocks[SIDE_COUNT];
  LIST(Counted) operations;
  int32_t issued;          // in order, by the block
  uint32_t *operation_of;  // by old instruction, or NONE
  uint32_t *first_retired; // by old instruction: the head of a list of operations
  IndexList waiting;
  Carried **entries; // by block; NULL where nothing is carried
  // Likewise: the cells that those operations read. Those with no age have a set of their own,
  // since a wait that retires all the others may leave them.
  Word **sources[2];
  // By cell: of its readers that the old side has retired so far, the one that the new side retires
  // last.
  const Counted **readers;
} Tracker;

static uint8_t access_kind(const Comparison *comparison, uint32_t index) {
  Footprint footprint = comparison_footprint(comparison_at(comparison, SIDE_OLD, index));
  if (!footprint.reads && !footprint.writes)
    return 0;
  return IS_ACCESS | (footprint.writes || footprint.reads != 1 << MEMORY_LDS ? NOT_LDS_READ : 0) |
         (footprint.writes || !comparison->is_bulk[index] ? NOT_BULK : 0);
}

// Cache controls, calls and what is not modelled may count anywhere. Kinds of 0 mean that the
// instruction does not count here.
static Counted operation_at(Tracker *tracker, uint32_t index) {
  const Instruction *instruction = comparison_at(tracker->comparison, SIDE_OLD, index);
  const Opcode *opcode = instruction->opcode;
  uint32_t counters = wait_counters_raised(tracker->comparison->machine->wait_encoding, opcode,
                                           instruction_has_result(instruction));
  bool unseen = opcode_has(opcode, TRAIT_UNMODELLED | TRAIT_CALL);
  bool anywhere = unseen || (opcode->kind == KIND_GLOBAL && !counters);
  if (!anywhere && !(counters >> tracker->counter & 1))
    return (Counted){0};
  bool in_doubt = anywhere || (opcode->kind == KIND_GLOBAL && counters >> COUNTER_LDS & 1);
  tracker->has_doubts |= in_doubt;
  return (Counted){index,
                   unseen ? ANYTHING : IS_OPERATION | access_kind(tracker->comparison, index),
                   .in_order = in_doubt ? tracker->trusts_order
                                        : opcode->kind == KIND_LDS || opcode->kind == KIND_GLOBAL};
}

static void list_operations(Tracker *tracker, const Carried *carried) {
  Comparison *comparison = tracker->comparison;
  tracker->operations.count = 0;
  for (int32_t age = 0; carried && age < AGE_COUNT; age++)
    if (carried[age].kinds)
      APPEND(comparison->scratch, &tracker->operations,
             (Counted){carried[age].example, carried[age].kinds, age != NO_AGE, true,
                       .number = {-age, -carried[age].new_age}});
  for (uint32_t i = tracker->blocks[SIDE_OLD]->first; i < tracker->blocks[SIDE_OLD]->end; i++) {
    Counted operation = operation_at(tracker, i);
    tracker->first_retired[i] = NONE;
    tracker->operation_of[i] = operation.kinds ? tracker->operations.count : NONE;
    if (operation.kinds)
      APPEND(comparison->scratch, &tracker->operations, operation);
  }
}

// A count above 0 leaves the operations with no age waiting, at the front of the list, so that each
// wait looks only at the few others.
static void retire(Tracker *tracker, Side side, uint32_t at, uint32_t count, uint32_t *passed) {
  IndexList *waiting = &tracker->waiting;
  uint32_t kept = *passed = count ? *passed : 0;
  for (uint32_t i = kept; i < waiting->count; i++) {
    uint32_t number = waiting->items[i];
    Counted *operation = &tracker->operations.items[number];
    if (!count ||
        (operation->in_order && tracker->issued - operation->number[side] >= (int32_t)count)) {
      operation->retired_at[side] = at;
      continue;
    }
    waiting->items[kept++] = number;
    if (!operation->in_order) {
      waiting->items[kept - 1] = waiting->items[*passed];
      waiting->items[(*passed)++] = number;
    }
  }
  waiting->count = kept;
}

static void run_side(Tracker *tracker, Side side) {
  Comparison *comparison = tracker->comparison;
  Counted *operations = tracker->operations.items;
  tracker->waiting.count = 0;
  tracker->issued = 0;
  for (uint32_t i = 0; i < tracker->operations.count; i++) {
    operations[i].retired_at[side] = NONE;
    if (operations[i].is_carried)
      APPEND(comparison->scratch, &tracker->waiting, i);
  }
  uint32_t passed = 0;
  for (uint32_t i = tracker->blocks[side]->first; i < tracker->blocks[side]->end; i++) {
    WaitCounts wait = comparison_at(comparison, side, i)->wait;
    if (wait_has(wait, tracker->counter))
      retire(tracker, side, i, wait.count[tracker->counter], &passed);
    uint32_t old = side == SIDE_OLD ? i : comparison->partners[SIDE_NEW][i];
    uint32_t number = old == NONE ? NONE : tracker->operation_of[old];
    if (number >= tracker->operations.count)
      continue;
    tracker->issued += operations[number].in_order;
    operations[number].number[side] = tracker->issued;
    APPEND(comparison->scratch, &tracker->waiting, number);
  }
}

static void run_block(Tracker *tracker, uint32_t block) {
  for (Side side = 0; side < SIDE_COUNT; side++)
    tracker->blocks[side] = &tracker->comparison->functions[side]->blocks.items[block];
  list_operations(tracker, tracker->entries[block]);
  for (Side side = 0; side < SIDE_COUNT; side++)
    run_side(tracker, side);
}

static void open_entry(Tracker *tracker, uint32_t block) {
  Comparison *comparison = tracker->comparison;
  tracker->entries[block] = NEW(comparison->scratch, Carried, AGE_COUNT);
  for (int in_order = 0; in_order <= 1; in_order++)
    tracker->sources[in_order][block] = bitset_create(comparison->scratch, CELL_FIRST_VIRTUAL);
}

enum { SOURCE_WORDS = (CELL_FIRST_VIRTUAL + 63) / 64 };

static void find_sources(const Tracker *tracker, const Counted *operation, Word *cells) {
  const Function *old = tracker->comparison->functions[SIDE_OLD];
  if (operation->is_carried)
    bitset_unite(
        cells, tracker->sources[operation->in_order][tracker->blocks[SIDE_OLD] - old->blocks.items],
        SOURCE_WORDS);
  else
    FOR_EACH_CELL (cell, &old->instructions.items[operation->example], OPERAND_READ)
      bitset_add(cells, cell);
}

// Adds what the latest block leaves outstanding to a successor's entry. Returns whether that grew.
static bool carry_into(Tracker *tracker, uint32_t block) {
  bool grew = false;
  for (uint32_t i = 0; i < tracker->operations.count; i++) {
    const Counted *operation = &tracker->operations.items[i];
    if (operation->retired_at[SIDE_OLD] != NONE || operation->retired_at[SIDE_NEW] != NONE)
      continue;
    uint8_t ages[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
      ages[side] =
          (uint8_t)(operation->in_order ? MINIMUM(tracker->issued - operation->number[side], OLDEST)
                                        : NO_AGE);
    if (!tracker->entries[block])
      open_entry(tracker, block);
    Word before[SOURCE_WORDS], *sources = tracker->sources[operation->in_order][block];
    memcpy(before, sources, sizeof before);
    find_sources(tracker, operation, sources);
    grew |= memcmp(before, sources, sizeof before) != 0;
    Carried *carried = &tracker->entries[block][ages[SIDE_OLD]], was = *carried;
    if (!was.kinds || ages[SIDE_NEW] < was.new_age) {
      carried->example = operation->example;
      carried->new_age = ages[SIDE_NEW];
    }
    carried->kinds |= operation->kinds;
    grew |= carried->kinds != was.kinds || carried->new_age != was.new_age;
  }
  return grew;
}

// Without a descriptor, a function is taken to have a caller if it can return, or if it waits on
// the counter before it has put anything there.
static bool has_caller(Tracker *tracker) {
  const Function *function = tracker->comparison->functions[SIDE_OLD];
  bool raised = false;
  for (uint32_t i = 0; !function->is_kernel && i < function->instructions.count; i++) {
    const Instruction *instruction = &function->instructions.items[i];
    if ((!raised && wait_has(instruction->wait, tracker->counter)) ||
        address_jumps(instruction->opcode))
      return true;
    raised |= operation_at(tracker, i).kinds != 0;
  }
  return false;
}

static void enter_with_anything(Tracker *tracker, uint32_t block) {
  open_entry(tracker, block);
  for (uint32_t age = 0; age < AGE_COUNT; age++)
    tracker->entries[block][age] = (Carried){NONE, (uint8_t)age, ANYTHING};
}

static void find_entries(Tracker *tracker) {
  Arena *scratch = tracker->comparison->scratch;
  const Function *function = tracker->comparison->functions[SIDE_OLD];
  tracker->entries = NEW(scratch, Carried *, function->blocks.count);
  for (int in_order = 0; in_order <= 1; in_order++)
    tracker->sources[in_order] = NEW(scratch, Word *, function->blocks.count);
  for (uint32_t b = 0; b < function->blocks.count; b++)
    if (b ? function->blocks.items[b].address_taken : has_caller(tracker))
      enter_with_anything(tracker, b);
  Word *settled = bitset_create(scratch, function->blocks.count);
  for (uint32_t b = 0; b < function->blocks.count;) {
    uint32_t next = b + 1;
    if (!bitset_has(settled, b)) {
      bitset_add(settled, b);
      run_block(tracker, b);
      const IndexList *successors = &function->blocks.items[b].successors;
      for (uint32_t i = 0; i < successors->count; i++) {
        if (carry_into(tracker, successors->items[i])) {
          bitset_remove(settled, successors->items[i]);
          next = MINIMUM(next, successors->items[i]);
        }
      }
    }
    b = next;
  }
}

// Of the operations that the old side has retired so far, those that the new side retires last.
typedef struct Owed {
  const Counted *any, *before[ACCESS_KINDS], *unseen;
  const Counted *lds_read; // of the block's own, the one that the new side issues last
} Owed;

static const Counted *later(const Counted *a, const Counted *b) {
  return !a || (b && b->retired_at[SIDE_NEW] > a->retired_at[SIDE_NEW]) ? b : a;
}

static uint32_t new_place(const Tracker *tracker, const Counted *operation) {
  return tracker->comparison->partners[SIDE_OLD][operation->example];
}

static void owe(const Tracker *tracker, Owed *owed, const Counted *operation) {
  bool explained =
      tracker->comparison->explained[operation->retired_at[SIDE_OLD]] >> tracker->counter & 1;
  uint32_t own = operation->kinds | (explained ? 0 : NOT_BULK);
  owed->any = later(owed->any, operation);
  for (uint32_t kind = 0; own & IS_ACCESS && kind < ACCESS_KINDS; kind++)
    if (((own | kind) & ANY_ACCESS) == ANY_ACCESS)
      owed->before[kind] = later(owed->before[kind], operation);
  if (own & IS_ACCESS && !(own & NOT_LDS_READ) && !operation->is_carried &&
      (!owed->lds_read || new_place(tracker, operation) > new_place(tracker, owed->lds_read)))
    owed->lds_read = operation;
  if (operation->kinds & IS_UNSEEN)
    owed->unseen = later(owed->unseen, operation);
  Word cells[SOURCE_WORDS] = {0};
  find_sources(tracker, operation, cells);
  FOR_EACH_BIT (cell, cells, SOURCE_WORDS)
    tracker->readers[cell] = later(tracker->readers[cell], operation);
}

static const Counted *owed_before(const Tracker *tracker, const Owed *owed, uint32_t index) {
  const Instruction *instruction = comparison_at(tracker->comparison, SIDE_OLD, index);
  Footprint footprint = comparison_footprint(instruction);
  if (footprint.orders || comparison_spoils_replay(tracker->comparison, instruction))
    return owed->any;
  const Counted *last = owed->unseen;
  FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
    last = later(last, tracker->readers[cell]);
  uint8_t kind = access_kind(tracker->comparison, index);
  if (!kind)
    return last;
  if (!(kind & NOT_LDS_READ) && owed->lds_read &&
      new_place(tracker, owed->lds_read) > tracker->comparison->partners[SIDE_OLD][index])
    return owed->lds_read;
  return later(last, owed->before[kind & ANY_ACCESS]);
}

static void object_to_wait(const Tracker *tracker, uint32_t index, const Counted *operation,
                           const char *where) {
  Comparison *comparison = tracker->comparison;
  comparison_doubt(comparison, index, "%s may still be in flight %s, though %s had retired it",
                   operation->example == NONE
                       ? "an access of the code that leads here"
                       : comparison_cite(comparison, SIDE_NEW, new_place(tracker, operation)),
                   where, comparison_cite(comparison, SIDE_OLD, operation->retired_at[SIDE_OLD]));
}

static void check_block(Tracker *tracker) {
  Comparison *comparison = tracker->comparison;
  Counted *operations = tracker->operations.items;
  for (uint32_t i = 0; i < tracker->operations.count; i++) {
    uint32_t wait = operations[i].retired_at[SIDE_OLD];
    if (wait != NONE) {
      operations[i].next = tracker->first_retired[wait];
      tracker->first_retired[wait] = i;
    }
  }
  Owed owed = {0};
  memset(tracker->readers, 0, CELL_FIRST_VIRTUAL * sizeof(Counted *));
  for (uint32_t i = tracker->blocks[SIDE_OLD]->first; i < tracker->blocks[SIDE_OLD]->end; i++) {
    for (uint32_t k = tracker->first_retired[i]; k != NONE; k = operations[k].next)
      owe(tracker, &owed, &operations[k]);
    uint32_t partner = comparison->partners[SIDE_OLD][i];
    if (partner == NONE)
      continue;
    const Counted *last = owed_before(tracker, &owed, i);
    if (last && last->retired_at[SIDE_NEW] > partner) {
      object_to_wait(tracker, partner, last, "here");
      owed = (Owed){0};
    }
  }
  if (owed.any && owed.any->retired_at[SIDE_NEW] == NONE)
    object_to_wait(tracker, tracker->blocks[SIDE_NEW]->end - 1, owed.any, "when this block ends");
}

static void check_counter(Tracker *tracker) {
  find_entries(tracker);
  for (uint32_t b = 0; b < tracker->comparison->functions[SIDE_OLD]->blocks.count; b++) {
    run_block(tracker, b);
    check_block(tracker);
  }
}

void comparison_check_waits(Comparison *comparison) {
  const Function *original = comparison->functions[SIDE_OLD];
  uint32_t count = original->instructions.count, waited_on = 0;
  for (uint32_t i = 0; i < count; i++)
    waited_on |= original->instructions.items[i].wait.counters;
  Tracker tracker = {.comparison = comparison,
                     .operations = {NEW(comparison->scratch, Counted, AGE_COUNT), 0, AGE_COUNT},
                     .readers = NEW(comparison->scratch, const Counted *, CELL_FIRST_VIRTUAL),
                     .operation_of = NEW(comparison->scratch, uint32_t, count),
                     .first_retired = NEW(comparison->scratch, uint32_t, count)};
  for (tracker.counter = 0; tracker.counter < COUNTER_COUNT; tracker.counter++) {
    if (!(waited_on >> tracker.counter & 1))
      continue;
    tracker.trusts_order = tracker.has_doubts = false;
    check_counter(&tracker);
    tracker.trusts_order = true;
    if (tracker.has_doubts && !comparison->differences.count)
      check_counter(&tracker);
  }
}
