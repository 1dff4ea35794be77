#include "emit/waits.h"

#include "machine/hazard_roles.h"
#include "machine/padding.h"
#include "support/text.h"

enum { EVERY_SPACE = (1 << SPACE_COUNT) - 1 };

Padder padder_create(Arena *arena, const Machine *machine, const Function *function) {
  OpcodeTable *opcodes = function->opcodes;
  bool has_flat = false;
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    uint64_t flags = function->instructions.items[i].opcode->flags;
    has_flat |= (flags & (FLAG_FLAT | FLAG_GLOBAL | FLAG_SCRATCH)) == FLAG_FLAT;
  }
  return (Padder){arena,
                  machine,
                  opcode_add(opcodes, "S_WAITCNT", FLAG_SALU, 0),
                  opcode_add(opcodes, "S_NOP", FLAG_SALU, 0),
                  opcode_add(opcodes, "V_NOP", FLAG_VALU, 0),
                  opcode_add(opcodes, "S_WAITCNT_DEPCTR", FLAG_SALU, 0),
                  has_flat};
}

static Instruction make_padding(const Padder *padder, const char *text, Needs needs) {
  Operand immediate = {.flags = OPERAND_IMMEDIATE};
  Instruction made = {.opcode = padder->wait, .operand_count = 1, .id = NONE, .text = text};
  made.wait = wait_from_inline_asm(padder->machine->wait_encoding, text);
  if (starts_with(text, "s_nop")) {
    made.opcode = padder->scalar_nop;
    immediate.value = MINIMUM(needs.wait_states, LONGEST_NOP) - 1;
  } else if (starts_with(text, "v_nop")) {
    made.opcode = padder->vector_nop;
  } else if (!made.wait.counters) {
    made.opcode = padder->dependency_wait;
    immediate.value = dependency_counters_encode(needs.dependency_counters);
  }
  made.operands = COPY(padder->arena, Operand, &immediate, 1);
  return made;
}

void waits_append(const Padder *padder, Needs needs, InstructionList *code) {
  StringList statements = {0};
  padding_spell(padder->arena, padder->machine, needs, &statements);
  for (uint32_t i = 0; i < statements.count; i++) {
    Instruction made = make_padding(padder, statements.items[i], needs);
    needs.wait_states -= made.opcode == padder->scalar_nop ? made.operands[0].value + 1 : 0;
    APPEND(padder->arena, code, made);
  }
}

// The counters that it raises, and with an ordered access taken to conflict with every other.
static Effects effects_in_flight(const Machine *machine, const Instruction *instruction) {
  Effects effects = effects_of(machine->wait_encoding, instruction);
  if (effects.waits)
    return (Effects){0};
  if (effects.ordered)
    effects.reads = effects.writes = EVERY_SPACE;
  // Cache controls, and what is not modelled, may count anywhere.
  if (!effects.counters && (instruction->opcode->kind == KIND_GLOBAL ||
                            opcode_has(instruction->opcode, TRAIT_UNMODELLED | TRAIT_CALL)))
    effects.counters = (1 << COUNTER_COUNT) - 1;
  return effects;
}

static bool unite(Effects *effects, Effects other) {
  bool grows = other.reads & ~effects->reads || other.writes & ~effects->writes;
  effects->reads |= other.reads;
  effects->writes |= other.writes;
  return grows;
}

void outstanding_step(const Machine *machine, Outstanding *outstanding,
                      const Instruction *instruction) {
  Effects effects = effects_in_flight(machine, instruction);
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    if (wait_has(instruction->wait, counter) && !instruction->wait.count[counter])
      outstanding->on[counter] = (Effects){0};
    if (effects.counters >> counter & 1)
      unite(&outstanding->on[counter], effects);
  }
}

Outstanding *outstanding_solve(Arena *arena, const Machine *machine, const Function *function) {
  Outstanding *entries = NEW(arena, Outstanding, function->blocks.count);
  IndexList stale = {0};
  for (uint32_t b = function->blocks.count; b-- > 0;)
    APPEND(arena, &stale, b);
  while (stale.count) {
    uint32_t b = stale.items[--stale.count];
    const Block *block = &function->blocks.items[b];
    Outstanding outstanding = entries[b];
    for (uint32_t i = block->first; i < block->end; i++)
      outstanding_step(machine, &outstanding, &function->instructions.items[i]);
    for (uint32_t i = 0; i < block->successors.count; i++) {
      bool grows = false;
      for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        grows |= unite(&entries[block->successors.items[i]].on[counter], outstanding.on[counter]);
      if (grows)
        APPEND(arena, &stale, block->successors.items[i]);
    }
  }
  return entries;
}

// One counter, as the region's old waits saw it. Its operations are numbered from 1, and those from
// before the region from 0 down. Each figure is the latest that a set of waits has retired.
typedef struct Ledger {
  LIST(Effects) operations;
  Effects earlier;
  int32_t retired;                                  // by the old waits
  int32_t kept;                                     // by the waits of the stripped region
  int32_t reader[SPACE_COUNT], writer[SPACE_COUNT]; // among the retired
} Ledger;

enum { NOTHING = INT32_MIN };

static void note_retired(Ledger *ledger, Effects effects, int32_t number) {
  for (int space = 0; space < SPACE_COUNT; space++) {
    ledger->reader[space] = effects.reads >> space & 1 ? number : ledger->reader[space];
    ledger->writer[space] = effects.writes >> space & 1 ? number : ledger->writer[space];
  }
}

static void ledger_retire(Ledger *ledger, uint32_t count) {
  int32_t latest = (int32_t)ledger->operations.count - (int32_t)count;
  if (latest <= ledger->retired)
    return;
  if (ledger->retired < 0)
    note_retired(ledger, ledger->earlier, MINIMUM(latest, 0));
  for (int32_t number = MAXIMUM(ledger->retired, 0) + 1; number <= latest; number++)
    note_retired(ledger, ledger->operations.items[number - 1], number);
  ledger->retired = latest;
}

// The latest operation that must still be retired in front of an instruction.
static int32_t ledger_owed(const Ledger *ledger, Effects effects) {
  int32_t owed = effects.ordered ? ledger->retired : NOTHING;
  for (int space = 0; space < SPACE_COUNT; space++) {
    if ((effects.reads | effects.writes) >> space & 1)
      owed = MAXIMUM(owed, ledger->writer[space]);
    if (effects.writes >> space & 1)
      owed = MAXIMUM(owed, ledger->reader[space]);
  }
  return owed;
}

static void keep_waits(const Padder *padder, Ledger *ledgers, Effects effects, Location location,
                       InstructionList *code) {
  Needs needs = {0};
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    Ledger *ledger = &ledgers[counter];
    int32_t owed = ledger_owed(ledger, effects), issued = (int32_t)ledger->operations.count;
    if (owed <= ledger->kept)
      continue;
    uint32_t weakest = counter_weakest(padder->machine->wait_encoding, counter);
    wait_require(&needs.wait, counter, MINIMUM((uint32_t)(issued - owed), weakest));
    ledger->kept = issued - needs.wait.count[counter];
  }
  uint32_t first = code->count;
  waits_append(padder, needs, code);
  for (uint32_t i = first; i < code->count; i++)
    code->items[i].location = location;
}

void waits_strip(const Padder *padder, Outstanding at_entry, Region *region) {
  Ledger ledgers[COUNTER_COUNT];
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    ledgers[counter] = (Ledger){.earlier = at_entry.on[counter], NOTHING, NOTHING};
    note_retired(&ledgers[counter], (Effects){.reads = EVERY_SPACE, .writes = EVERY_SPACE},
                 NOTHING);
  }
  InstructionList code = {0};
  uint32_t *positions = NEW(padder->arena, uint32_t, region->count + 1);
  Location location = {0};
  for (uint32_t i = 0; i < region->count; i++) {
    const Instruction *instruction = &region->instructions[i];
    positions[i] = code.count;
    location = instruction->location;
    if (!opcode_has(instruction->opcode, TRAIT_WAIT | TRAIT_PADDING)) {
      keep_waits(padder, ledgers, effects_of(region->wait_encoding, instruction), location, &code);
      APPEND(padder->arena, &code, *instruction);
    }
    Effects effects = effects_in_flight(padder->machine, instruction);
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
      if (wait_has(instruction->wait, counter))
        ledger_retire(&ledgers[counter], instruction->wait.count[counter]);
      if (effects.counters >> counter & 1)
        APPEND(padder->arena, &ledgers[counter].operations, effects);
    }
  }
  positions[region->count] = code.count;
  keep_waits(padder, ledgers, (Effects){.ordered = true}, location, &code);
  for (uint32_t i = 0; i < region->hints.count; i++)
    region->hints.items[i].position = positions[region->hints.items[i].position];
  region->instructions = code.items;
  region->count = code.count;
  region->counted_waits = (1 << COUNTER_COUNT) - 1;
}

typedef struct Restorer {
  const Padder *padder;
  Flow *flow;
  InstructionList *code;
  WaitCounts owed;                // by a kept wait, which is put off until an access needs it
  uint32_t proved[COUNTER_COUNT]; // the new waits leave at most so many outstanding; or NONE
} Restorer;

static void pay_owed(Restorer *restorer, WaitCounts *wait) {
  WaitCounts owed = restorer->owed;
  if (restorer->padder->has_flat)
    owed = (WaitCounts){.counters = owed.counters};
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    if (wait_has(owed, counter) && owed.count[counter] < restorer->proved[counter])
      wait_require(wait, counter,
                   counters_unordered(restorer->flow->counters, counter) ? 0 : owed.count[counter]);
  restorer->owed = (WaitCounts){0};
}

static void supply(Restorer *restorer, Needs needs) {
  uint32_t first = restorer->code->count;
  waits_append(restorer->padder, needs, restorer->code);
  for (uint32_t i = first; i < restorer->code->count; i++)
    flow_observe(restorer->flow, &restorer->code->items[i], (Needs){0});
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    if (wait_has(needs.wait, counter))
      restorer->proved[counter] = MINIMUM(restorer->proved[counter], needs.wait.count[counter]);
}

static bool restore_one(Restorer *restorer, const Instruction *instruction) {
  Flow *flow = restorer->flow;
  Effects effects = effects_of(flow->machine->wait_encoding, instruction);
  WaitCounts wait = counters_find(flow->counters, instruction).wait;
  if (effects.ordered || effects.reads || effects.writes || effects.counters)
    pay_owed(restorer, &wait);
  Hazards hazards = hazards_find(flow->hazards, instruction, wait.counters != 0);
  if (hazards.padding.rule && hazards.padding.rule->cleared_by == BY_WORKING_VALU)
    return false;
  Needs needs = hazard_cure(flow->hazards, hazards_largest(&hazards));
  needs.wait = wait;
  needs.dependency_counters = (uint8_t)hazards.dependency.cure;
  supply(restorer, needs);
  APPEND(restorer->padder->arena, restorer->code, *instruction);
  flow_observe(flow, instruction, (Needs){0});
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    restorer->proved[counter] +=
        effects.counters >> counter & 1 && restorer->proved[counter] != NONE;
  return true;
}

bool waits_restore(const Padder *padder, Flow *flow, const Region *region, const uint32_t *order,
                   InstructionList *code) {
  Restorer restorer = {padder, flow, code, .proved = {NONE, NONE, NONE, NONE}};
  for (uint32_t i = 0; i < region->count; i++) {
    const Instruction *instruction = &region->instructions[order[i]];
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
      if (wait_has(instruction->wait, counter))
        wait_require(&restorer.owed, counter, instruction->wait.count[counter]);
    if (instruction->id != NONE && !restore_one(&restorer, instruction))
      return false;
  }
  // A hazard on a dependency counter may reach any distance, so none is left to the code below.
  Needs last = {.dependency_counters = (uint8_t)hazards_dependencies(flow->hazards)};
  pay_owed(&restorer, &last.wait);
  supply(&restorer, last);
  return true;
}
