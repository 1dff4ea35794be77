// A wait may guard memory and not a register, and nothing in the text says which. So whatever the
// original's waits had retired before a barrier, an access that may alias it, or a block's end,
// the new waits must have retired there too.
#include "verify/comparison.h"

#include "support/bitset.h"

// An operation's age is how many that complete in order have followed it on its counter. One that
// completes out of order has no age, and only a wait for 0 retires it.
enum { OLDEST = 63, NO_AGE, AGE_COUNT };

// For one counter at a block's start, by age on the old side: the operations that neither side has
// retired on some path, taken as one.
typedef struct Carried {
  uint32_t example; // an instruction of the old side, plus 1; 0 if there is none
  uint8_t new_age;  // the least
  Footprint footprint;
} Carried;

typedef struct Operation {
  uint32_t example;
  Footprint footprint;
  bool in_order;
  int32_t number[SIDE_COUNT];      // in order of issue: from 1 in the block, and from 0 down before
  uint32_t retired_at[SIDE_COUNT]; // the wait that does it, or NONE
  uint32_t next;                   // that the same old wait retires
} Operation;

typedef struct Tracker {
  Comparison *comparison;
  Counter counter;
  const Block *blocks[SIDE_COUNT];
  LIST(Operation) operations;
  int32_t issued;          // in order, by the block
  uint32_t *operation_of;  // by old instruction, or NONE
  uint32_t *first_retired; // by old instruction: the head of a list of operations
  IndexList waiting;
  Carried **entries; // by block; NULL where nothing is carried
} Tracker;

static bool has_result(const Instruction *instruction) {
  return instruction->operand_count && instruction->operands[0].flags & OPERAND_WRITE;
}

// Cache controls, calls and what is not modelled may count anywhere, in any order.
static bool raises(const Tracker *tracker, const Instruction *instruction, bool *in_order) {
  const Opcode *opcode = instruction->opcode;
  uint32_t counters =
      wait_counters_raised(tracker->comparison->encoding, opcode, has_result(instruction));
  bool unknown = opcode_has(opcode, TRAIT_UNMODELLED | TRAIT_CALL) ||
                 (opcode->kind == KIND_GLOBAL && !counters);
  *in_order = !unknown && (opcode->kind == KIND_LDS ||
                           (opcode->kind == KIND_GLOBAL && !(counters >> COUNTER_LDS & 1)));
  return unknown || counters >> tracker->counter & 1;
}

static void list_operations(Tracker *tracker, const Carried *carried) {
  Comparison *comparison = tracker->comparison;
  tracker->operations.count = 0;
  for (int32_t age = 0; carried && age < AGE_COUNT; age++)
    if (carried[age].example)
      APPEND(comparison->scratch, &tracker->operations,
             (Operation){carried[age].example - 1, carried[age].footprint, age != NO_AGE,
                         .number = {-age, -carried[age].new_age}});
  for (uint32_t i = tracker->blocks[SIDE_OLD]->first; i < tracker->blocks[SIDE_OLD]->end; i++) {
    const Instruction *instruction = comparison_at(comparison, SIDE_OLD, i);
    bool in_order = false;
    tracker->first_retired[i] = tracker->operation_of[i] = NONE;
    if (!raises(tracker, instruction, &in_order))
      continue;
    tracker->operation_of[i] = tracker->operations.count;
    APPEND(comparison->scratch, &tracker->operations,
           (Operation){i, comparison_footprint(instruction), .in_order = in_order});
  }
}

// A count above 0 leaves the operations with no age waiting, at the front of the list, so that each
// wait looks only at the few others.
static void retire(Tracker *tracker, Side side, uint32_t at, uint32_t count, uint32_t *passed) {
  IndexList *waiting = &tracker->waiting;
  uint32_t kept = *passed = count ? *passed : 0;
  for (uint32_t i = kept; i < waiting->count; i++) {
    uint32_t number = waiting->items[i];
    Operation *operation = &tracker->operations.items[number];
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
  Operation *operations = tracker->operations.items;
  tracker->waiting.count = 0;
  tracker->issued = 0;
  for (uint32_t i = 0; i < tracker->operations.count; i++) {
    operations[i].retired_at[side] = NONE;
    uint32_t example = operations[i].example;
    bool is_own = example - tracker->blocks[SIDE_OLD]->first <
                      tracker->blocks[SIDE_OLD]->end - tracker->blocks[SIDE_OLD]->first &&
                  tracker->operation_of[example] == i;
    if (!is_own)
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

// Adds what the latest block leaves outstanding to a successor's entry. Returns whether that grew.
static bool carry_into(Tracker *tracker, uint32_t block) {
  bool grew = false;
  for (uint32_t i = 0; i < tracker->operations.count; i++) {
    const Operation *operation = &tracker->operations.items[i];
    if (operation->retired_at[SIDE_OLD] != NONE || operation->retired_at[SIDE_NEW] != NONE)
      continue;
    uint8_t ages[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
      ages[side] =
          (uint8_t)(operation->in_order ? MINIMUM(tracker->issued - operation->number[side], OLDEST)
                                        : NO_AGE);
    if (!tracker->entries[block])
      tracker->entries[block] = NEW(tracker->comparison->scratch, Carried, AGE_COUNT);
    Carried *carried = &tracker->entries[block][ages[SIDE_OLD]], was = *carried;
    if (!was.example || ages[SIDE_NEW] < was.new_age) {
      carried->example = operation->example + 1;
      carried->new_age = ages[SIDE_NEW];
    }
    carried->footprint.reads |= operation->footprint.reads;
    carried->footprint.writes |= operation->footprint.writes;
    grew |= !was.example || carried->new_age != was.new_age ||
            carried->footprint.reads != was.footprint.reads ||
            carried->footprint.writes != was.footprint.writes;
  }
  return grew;
}

static void find_entries(Tracker *tracker) {
  Arena *scratch = tracker->comparison->scratch;
  const Function *function = tracker->comparison->functions[SIDE_OLD];
  tracker->entries = NEW(scratch, Carried *, function->blocks.count);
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
  const Operation *any, *reader[MEMORY_COUNT], *writer[MEMORY_COUNT];
} Owed;

static const Operation *later(const Operation *a, const Operation *b) {
  return !a || (b && b->retired_at[SIDE_NEW] > a->retired_at[SIDE_NEW]) ? b : a;
}

static void owe(Owed *owed, const Operation *operation) {
  owed->any = later(owed->any, operation);
  for (Memory memory = 0; memory < MEMORY_COUNT; memory++) {
    if (operation->footprint.reads >> memory & 1)
      owed->reader[memory] = later(owed->reader[memory], operation);
    if (operation->footprint.writes >> memory & 1)
      owed->writer[memory] = later(owed->writer[memory], operation);
  }
}

static const Operation *owed_before(const Owed *owed, Footprint footprint) {
  const Operation *last = footprint.orders ? owed->any : NULL;
  for (Memory memory = 0; memory < MEMORY_COUNT; memory++) {
    if ((footprint.reads | footprint.writes) >> memory & 1)
      last = later(last, owed->writer[memory]);
    if (footprint.writes >> memory & 1)
      last = later(last, owed->reader[memory]);
  }
  return last;
}

static void object_to_wait(const Tracker *tracker, uint32_t index, const Operation *operation,
                           const char *where) {
  Comparison *comparison = tracker->comparison;
  comparison_object(
      comparison, index, "%s may still be in flight %s, though %s had retired it",
      comparison_cite(comparison, SIDE_NEW, comparison->partners[SIDE_OLD][operation->example]),
      where, comparison_cite(comparison, SIDE_OLD, operation->retired_at[SIDE_OLD]));
}

static void check_block(Tracker *tracker) {
  Comparison *comparison = tracker->comparison;
  Operation *operations = tracker->operations.items;
  for (uint32_t i = 0; i < tracker->operations.count; i++) {
    uint32_t wait = operations[i].retired_at[SIDE_OLD];
    if (wait != NONE) {
      operations[i].next = tracker->first_retired[wait];
      tracker->first_retired[wait] = i;
    }
  }
  Owed owed = {0};
  for (uint32_t i = tracker->blocks[SIDE_OLD]->first; i < tracker->blocks[SIDE_OLD]->end; i++) {
    for (uint32_t k = tracker->first_retired[i]; k != NONE; k = operations[k].next)
      owe(&owed, &operations[k]);
    uint32_t partner = comparison->partners[SIDE_OLD][i];
    if (partner == NONE)
      continue;
    const Operation *last =
        owed_before(&owed, comparison_footprint(comparison_at(comparison, SIDE_OLD, i)));
    if (last && last->retired_at[SIDE_NEW] > partner) {
      object_to_wait(tracker, partner, last, "here");
      owed = (Owed){0};
    }
  }
  if (owed.any && owed.any->retired_at[SIDE_NEW] == NONE)
    object_to_wait(tracker, tracker->blocks[SIDE_NEW]->end - 1, owed.any, "when this block ends");
}

void comparison_check_waits(Comparison *comparison) {
  const Function *original = comparison->functions[SIDE_OLD];
  uint32_t count = original->instructions.count, waited_on = 0;
  for (uint32_t i = 0; i < count; i++)
    waited_on |= original->instructions.items[i].wait.counters;
  Tracker tracker = {.comparison = comparison,
                     .operation_of = NEW(comparison->scratch, uint32_t, count),
                     .first_retired = NEW(comparison->scratch, uint32_t, count)};
  for (tracker.counter = 0; tracker.counter < COUNTER_COUNT; tracker.counter++) {
    if (!(waited_on >> tracker.counter & 1))
      continue;
    find_entries(&tracker);
    for (uint32_t b = 0; b < original->blocks.count; b++) {
      run_block(&tracker, b);
      check_block(&tracker);
    }
  }
}
