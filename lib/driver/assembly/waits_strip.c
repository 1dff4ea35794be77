// What a region's old waits achieved, less what its registers explain.
#include "driver/assembly/waits.h"

// A kept wait's node, and the latest operation that is retired behind it.
typedef struct Kept {
  uint32_t node;
  int32_t retired;
} Kept;

// The text does not tell a release or an acquire from a wait for a register, and a compiler merges
// the two. So an access stays behind every access that had ended before it, whatever their spaces,
// unless the two share one of these.
enum {
  EXEMPT_LDS_READ = 1 << 0, // LDS serves them in order
  EXEMPT_BULK = 1 << 1,     // it loads data that can be no flag, and its wait was for a register
  EXEMPTION_SETS = 1 << 2
};

// One counter, as the region's old waits saw it. Its operations are numbered from 1, and those from
// before the region from 0 down. Each figure is the latest of some kind that those waits retired.
typedef struct Ledger {
  IndexList operations;
  const Flight *earlier;
  bool awaits_cache_control; // from before the region
  LIST(Kept) kept;
  int32_t retired;
  int32_t access[EXEMPTION_SETS];     // that a later one with these exemptions must stay behind
  int32_t reader[CELL_FIRST_VIRTUAL]; // of each cell
} Ledger;

enum { NOTHING = INT32_MIN };

typedef struct Stripper {
  const Padder *padder;
  Arena *scratch;
  const Region *region;
  uint8_t *exemptions; // of each old instruction
  uint8_t *explained;  // for each old wait, the counters on which a register needs all of it
  WaitCounts *needs;   // of each old instruction, without the waits right above it
  bool has_flat;
  Ledger *ledgers;
  InstructionList code;
  EdgeList guards;
} Stripper;

static uint32_t exemptions_of(Effects effects, bool is_bulk) {
  if (effects.writes || effects.ordered)
    return 0;
  return (effects.reads == 1 << SPACE_LDS ? EXEMPT_LDS_READ : 0) | (is_bulk ? EXEMPT_BULK : 0);
}

// A load whose next use is as a matrix is bulk too, however narrow.
static void find_exemptions(Stripper *stripper) {
  const Region *region = stripper->region;
  Word *matrices = bitset_create(stripper->scratch, region->cell_count);
  for (uint32_t i = region->count; i-- > 0;) {
    const Instruction *instruction = &region->instructions[i];
    bool is_matrix = true;
    FOR_EACH_CELL (cell, instruction, OPERAND_WRITE) {
      is_matrix &= bitset_has(matrices, cell);
      bitset_remove(matrices, cell);
    }
    FOR_EACH_CELL (cell, instruction, OPERAND_READ)
      (instruction->opcode->kind == KIND_MATRIX ? bitset_add : bitset_remove)(matrices, cell);
    stripper->exemptions[i] = (uint8_t)exemptions_of(effects_of(region->wait_encoding, instruction),
                                                     is_matrix || outstanding_is_wide(instruction));
  }
}

// The counts that name the very loads whose results an instruction needs.
static WaitCounts exact_needs(const Stripper *stripper, const Flow *flow,
                              const Instruction *instruction) {
  PendingLoads needed = counters_find(flow->counters, instruction);
  needed.wait.counters &= (uint8_t)~needed.unordered;
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    if (needed.wait.count[counter] >= counter_weakest(stripper->region->wait_encoding, counter))
      needed.wait.counters &= (uint8_t)~(1 << counter);
  return needed.wait;
}

static void find_explained(Stripper *stripper, Flow *flow) {
  const Region *region = stripper->region;
  for (uint32_t first = 0, next = 0; next < region->count; next++) {
    if (opcode_has(region->instructions[next].opcode, TRAIT_WAIT | TRAIT_PADDING))
      continue;
    WaitCounts needed = stripper->needs[next] =
        exact_needs(stripper, flow, &region->instructions[next]);
    for (; first <= next; first++) {
      WaitCounts wait = region->instructions[first].wait;
      for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (wait_has(wait, counter) && wait_has(needed, counter) &&
            needed.count[counter] <= wait.count[counter])
          stripper->explained[first] |= (uint8_t)(1 << counter);
      flow_observe(flow, &region->instructions[first], (Needs){0});
    }
  }
}

static void note_access(Ledger *ledger, Effects effects, uint32_t exemptions, int32_t number) {
  for (uint32_t later = 0; later < EXEMPTION_SETS; later++)
    if ((effects.reads || effects.writes) && !(exemptions & later))
      ledger->access[later] = number;
}

static void retire(const Stripper *stripper, Ledger *ledger, uint32_t count, bool explained) {
  int32_t latest = (int32_t)ledger->operations.count - (int32_t)count;
  if (latest <= ledger->retired)
    return;
  const Machine *machine = stripper->padder->machine;
  uint32_t allowed = explained ? EXEMPT_LDS_READ | EXEMPT_BULK : EXEMPT_LDS_READ;
  const Flight *earlier = ledger->earlier;
  if (ledger->retired < 0) {
    note_access(ledger, earlier->effects,
                exemptions_of(earlier->effects, !earlier->narrow) & allowed, MINIMUM(latest, 0));
    FOR_EACH_BIT (cell, earlier->sources, COUNT_OF(earlier->sources))
      ledger->reader[cell] = MINIMUM(latest, 0);
  }
  for (int32_t number = MAXIMUM(ledger->retired, 0) + 1; number <= latest; number++) {
    uint32_t index = ledger->operations.items[number - 1];
    const Instruction *operation = &stripper->region->instructions[index];
    note_access(ledger, outstanding_effects(machine, operation),
                stripper->exemptions[index] & allowed, number);
    FOR_EACH_CELL (cell, operation, OPERAND_READ)
      ledger->reader[cell] = number;
  }
  if (!count && ledger->awaits_cache_control) {
    note_access(ledger, earlier->effects, 0, latest);
    ledger->awaits_cache_control = false;
  }
  ledger->retired = latest;
}

static int32_t owed_for_memory(const Ledger *ledger, Effects effects, uint32_t exemptions) {
  if (effects.ordered)
    return ledger->retired;
  return effects.reads || effects.writes ? ledger->access[exemptions] : NOTHING;
}

// An operation that has ended has also read its registers, which not every target guards.
static int32_t owed_for_sources(const Ledger *ledger, const Instruction *instruction) {
  int32_t owed = NOTHING;
  FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
    owed = MAXIMUM(owed, ledger->reader[cell]);
  return owed;
}

// The first kept wait behind which the operation is retired, or NONE.
static uint32_t ledger_keeper(const Ledger *ledger, int32_t number) {
  uint32_t low = 0, high = ledger->kept.count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (ledger->kept.items[middle].retired < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low < ledger->kept.count ? ledger->kept.items[low].node : NONE;
}

// Appends the waits that an old instruction, or past the last the region's end, stays behind.
static void keep_waits(Stripper *stripper, uint32_t index) {
  const Region *region = stripper->region;
  const Instruction *instruction = index < region->count ? &region->instructions[index] : NULL;
  const Padder *padder = stripper->padder;
  WaitEncoding encoding = padder->machine->wait_encoding;
  Effects effects = instruction ? effects_of(encoding, instruction) : (Effects){.ordered = true};
  int32_t for_sources[COUNTER_COUNT];
  Needs needs = {0};
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    const Ledger *ledger = &stripper->ledgers[counter];
    for_sources[counter] = instruction ? owed_for_sources(ledger, instruction) : NOTHING;
    int32_t owed = MAXIMUM(owed_for_memory(ledger, effects, stripper->exemptions[index]),
                           for_sources[counter]);
    // The wait for its own registers comes back wherever it goes.
    WaitCounts own = stripper->needs[index];
    if (!stripper->has_flat && wait_has(own, counter) &&
        (int32_t)ledger->operations.count - own.count[counter] >= owed)
      owed = for_sources[counter] = NOTHING;
    if (owed != NOTHING && ledger_keeper(ledger, owed) == NONE)
      wait_require(&needs.wait, counter,
                   MINIMUM((uint32_t)((int32_t)ledger->operations.count - owed),
                           counter_weakest(encoding, counter)));
  }
  InstructionList *code = &stripper->code;
  uint32_t first = code->count;
  waits_append(padder, needs, code);
  for (uint32_t i = first; i < code->count; i++)
    code->items[i].location = region->instructions[MINIMUM(index, region->count - 1)].location;
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    Ledger *ledger = &stripper->ledgers[counter];
    if (wait_has(needs.wait, counter))
      APPEND(
          stripper->scratch, &ledger->kept,
          (Kept){code->count - 1, (int32_t)ledger->operations.count - needs.wait.count[counter]});
    if (for_sources[counter] != NOTHING)
      APPEND(padder->arena, &stripper->guards,
             (Edge){ledger_keeper(ledger, for_sources[counter]), code->count, EDGE_ORDER});
  }
}

static void strip_one(Stripper *stripper, uint32_t index) {
  const Instruction *instruction = &stripper->region->instructions[index];
  const Machine *machine = stripper->padder->machine;
  if (!opcode_has(instruction->opcode, TRAIT_WAIT | TRAIT_PADDING)) {
    keep_waits(stripper, index);
    APPEND(stripper->padder->arena, &stripper->code, *instruction);
  }
  uint32_t raised = outstanding_effects(machine, instruction).counters;
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    if (wait_has(instruction->wait, counter))
      retire(stripper, &stripper->ledgers[counter], instruction->wait.count[counter],
             stripper->explained[index] >> counter & 1);
    if (raised >> counter & 1)
      APPEND(stripper->scratch, &stripper->ledgers[counter].operations, index);
  }
}

Stripped waits_strip(const Padder *padder, Flow *flow, const Outstanding *at_entry, bool has_flat,
                     Region *region) {
  Arena *scratch = arena_scratch(padder->arena);
  Stripper stripper = {padder,
                       scratch,
                       region,
                       .exemptions = NEW(scratch, uint8_t, region->count + 1),
                       .explained = NEW(scratch, uint8_t, region->count),
                       .needs = NEW(scratch, WaitCounts, region->count + 1),
                       .has_flat = has_flat,
                       .ledgers = NEW(scratch, Ledger, COUNTER_COUNT)};
  find_exemptions(&stripper);
  find_explained(&stripper, flow);
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    Ledger *ledger = &stripper.ledgers[counter];
    ledger->earlier = &at_entry->on[counter];
    ledger->awaits_cache_control = ledger->earlier->controls_cache;
    ledger->retired = NOTHING;
    for (uint32_t set = 0; set < EXEMPTION_SETS; set++)
      ledger->access[set] = NOTHING;
    for (size_t cell = 0; cell < COUNT_OF(ledger->reader); cell++)
      ledger->reader[cell] = NOTHING;
  }
  uint32_t *positions = NEW(scratch, uint32_t, region->count + 1);
  for (uint32_t i = 0; i < region->count; i++) {
    strip_one(&stripper, i);
    positions[i + 1] = stripper.code.count;
  }
  keep_waits(&stripper, region->count);
  for (uint32_t i = 0; i < region->hints.count; i++)
    region->hints.items[i].position = positions[region->hints.items[i].position];
  region->instructions = stripper.code.items;
  region->count = stripper.code.count;
  region->counted_waits = (1 << COUNTER_COUNT) - 1;
  arena_destroy(scratch);
  Word *guarded = bitset_create(padder->arena, region->count);
  for (uint32_t i = 0; i < stripper.guards.count; i++)
    bitset_add(guarded, stripper.guards.items[i].to);
  return (Stripped){region, stripper.guards, guarded, has_flat};
}
