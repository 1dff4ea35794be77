#include "machine/estimate/needs.h"

#include "machine/hazards/rules.h"
#include "machine/timing/demand.h"
#include "machine/waits/counters.h"

#include <string.h>

// The latest nodes to touch a cell, each plus 1.
typedef struct CellUse {
  uint32_t writer;
  uint32_t slow_reader; // a matrix instruction or a global access, which reads after its issue
} CellUse;

typedef struct Linker {
  Arena *arena, *scratch;
  const Setup *setup;
  const Path *path;
  void *hazards;
  CellUse *cells;
  LinkList links;
} Linker;

// One earlier instruction whose registers the present one touches.
typedef struct Contact {
  uint32_t node;
  bool reads_result, overwrites_result;
} Contact;

typedef LIST(Contact) ContactList;

static Contact *contact_with(Arena *arena, ContactList *contacts, uint32_t node) {
  for (uint32_t i = contacts->count; i-- > 0;)
    if (contacts->items[i].node == node)
      return &contacts->items[i];
  APPEND(arena, contacts, (Contact){.node = node});
  return &contacts->items[contacts->count - 1];
}

static void find_contacts(const Linker *linker, const Instruction *instruction,
                          ContactList *contacts) {
  contacts->count = 0;
  if (instruction->opcode->kind == KIND_NONE)
    return;
  FOR_EACH_CELL (cell, instruction, OPERAND_READ | OPERAND_WRITE) {
    CellUse use = linker->cells[cell];
    if (use.writer) {
      Contact *contact = contact_with(linker->scratch, contacts, use.writer - 1);
      *(cell_of->flags & OPERAND_READ ? &contact->reads_result : &contact->overwrites_result) =
          true;
    }
    if (use.slow_reader && cell_of->flags & OPERAND_WRITE)
      contact_with(linker->scratch, contacts, use.slow_reader - 1);
  }
}

static void note_cells(const Linker *linker, uint32_t node) {
  const Instruction *instruction = linker->path->instructions[node];
  if (instruction->opcode->kind == KIND_MATRIX || instruction->opcode->kind == KIND_GLOBAL)
    FOR_EACH_CELL (cell, instruction, OPERAND_READ)
      linker->cells[cell].slow_reader = node + 1;
  FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
    linker->cells[cell] = (CellUse){node + 1, 0};
}

static int32_t wait_states_between(const Linker *linker, const Instruction *first,
                                   const Instruction *second) {
  Cost cost = {0};
  wait_state_observer.reset(linker->hazards);
  wait_state_observer.observe(linker->hazards, first, &cost);
  wait_state_observer.peek(linker->hazards, second, &cost);
  return MAXIMUM(cost.needs.wait_states, cost.needs.vector_gaps);
}

// The clocks from the issue of `writer` to that of a reader of its result; 0 if its own issue takes
// as long, or a wait or nops see to it.
static int32_t delay_between(const Setup *setup, const Instruction *writer,
                             const Instruction *reader) {
  const Demand *demand = demand_of(setup->by_opcode, writer);
  Kind from = writer->opcode->kind, to = reader->opcode->kind;
  if (demand->matrix)
    return writer->opcode->flags & FLAG_MAI || to == KIND_MATRIX ? 0 : demand->latency;
  if (demand->alu == ALU_CLASS_COUNT)
    return 0;
  int32_t issue = demand_issue(demand, writer);
  int32_t delay = MAXIMUM(issue - demand->issue + demand->latency,
                          demand_interlock(&gpu_figures(setup->machine)->interlocks, from, to));
  return delay > issue ? delay : 0;
}

// Global loads return in order, so one may overwrite the result of another.
static uint32_t awaited_counters(const Setup *setup, const Instruction *earlier,
                                 const Instruction *later, Contact contact) {
  bool in_order = earlier->opcode->kind == KIND_GLOBAL && later->opcode->kind == KIND_GLOBAL &&
                  setup->machine->wait_encoding != WAITS_GFX12;
  return contact.reads_result || (contact.overwrites_result && !in_order)
             ? demand_counters(demand_of(setup->by_opcode, earlier), earlier)
             : 0;
}

static void add_link(Linker *linker, uint32_t node, int32_t amount) {
  APPEND(linker->arena, &linker->links, (Link){node, amount});
}

static void add_links(Linker *linker, const Instruction *instruction, ContactList contacts,
                      Requirement *requirement) {
  const Instruction *const *all = linker->path->instructions;
  const Contact *end = contacts.items + contacts.count;
  requirement->loads = linker->links.count;
  for (const Contact *contact = contacts.items; contact < end; contact++)
    for (uint32_t left = awaited_counters(linker->setup, all[contact->node], instruction, *contact);
         left; left &= left - 1)
      add_link(linker, contact->node, __builtin_ctz(left));
  requirement->hazards = linker->links.count;
  for (const Contact *contact = contacts.items; contact < end; contact++) {
    int32_t states = wait_states_between(linker, all[contact->node], instruction);
    if (states)
      add_link(linker, contact->node, states);
  }
  requirement->delays = linker->links.count;
  for (const Contact *contact = contacts.items; contact < end; contact++) {
    int32_t clocks = delay_between(linker->setup, all[contact->node], instruction);
    if (clocks && contact->reads_result)
      add_link(linker, contact->node, clocks);
  }
  requirement->end = linker->links.count;
}

static uint32_t worth_of(const Machine *machine, const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  if (opcode->kind == KIND_NONE)
    return 0;
  if (hazard_counts_vector_instructions(machine))
    return (opcode_principal(opcode)->actors & BY_ANY_VALU) != 0;
  return opcode->operation == OP_SCALAR_NOP ? instruction_nop_states(instruction)
                                            : MAXIMUM(opcode->parts.count, 1);
}

static Requirement describe(const Setup *setup, const Instruction *instruction) {
  const Demand *demand = demand_of(setup->by_opcode, instruction);
  uint32_t counters = demand_counters(demand, instruction);
  return (Requirement){
      .wait = instruction->wait,
      .worth = (uint8_t)MINIMUM(worth_of(setup->machine, instruction), UINT8_MAX),
      .counters = (uint8_t)counters,
      .accesses = (uint8_t)MINIMUM(MAXIMUM(demand->lds.count + demand->global.count, 1), UINT8_MAX),
      .counts = counters || instruction->wait.counters,
      .overtakes =
          instruction->opcode->kind == KIND_SCALAR_MEMORY ||
          (opcode_is_flat(instruction->opcode) && setup->machine->wait_encoding == WAITS_GFX9),
      .waits_last = demand->waits_last,
      .is_fence = !demand->issue};
}

NeedFinder needs_create(Arena *arena, const Setup *lone, const Path *path) {
  Arena *scratch = arena_scratch(arena);
  Linker linker = {arena,
                   scratch,
                   lone,
                   path,
                   wait_state_observer.create(scratch, lone),
                   NEW(scratch, CellUse, lone->cell_count),
                   {0}};
  Requirement *requirements = NEW(arena, Requirement, path->count);
  ContactList contacts = {0};
  for (uint32_t node = 0; path->loop && node < path->count; node++)
    note_cells(&linker, node);
  for (uint32_t node = 0; node < path->count; node++) {
    requirements[node] = describe(lone, path->instructions[node]);
    find_contacts(&linker, path->instructions[node], &contacts);
    add_links(&linker, path->instructions[node], contacts, &requirements[node]);
    note_cells(&linker, node);
  }
  arena_destroy(scratch);
  NeedFinder finder = {.requirements = requirements,
                       .links = linker.links.items,
                       .count = path->count,
                       .waits_are_states = !hazard_counts_vector_instructions(lone->machine),
                       .behind = NEW(arena, int32_t, path->count),
                       .number = NEW(arena, uint32_t, (size_t)path->count *COUNTER_COUNT)};
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    finder.weakest[counter] = (uint8_t)counter_weakest(lone->machine->wait_encoding, counter);
  return finder;
}

void needs_reset(NeedFinder *finder) {
  memset(finder->behind, 0, finder->count * sizeof *finder->behind);
  memset(finder->number, 0, (size_t)finder->count * COUNTER_COUNT * sizeof *finder->number);
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    finder->issued[counter] = finder->retired[counter] = finder->overtaker[counter] = 0;
  finder->position = HAZARD_UNENDING;
}

static bool is_unordered(const NeedFinder *finder, Counter counter) {
  return finder->overtaker[counter] > finder->retired[counter];
}

static void add_own_wait(const NeedFinder *finder, const Requirement *requirement, Placed *placed) {
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    uint32_t count = requirement->wait.count[counter];
    if (!wait_has(requirement->wait, counter) ||
        finder->issued[counter] - finder->retired[counter] <= count)
      continue;
    wait_require(&placed->wait, counter, count);
    placed->slots |= requirement->is_fence;
  }
}

// Returns the wait states that it attaches.
static inline int32_t place(const NeedFinder *finder, uint32_t node, Placed *placed) {
  const Requirement *requirement = &finder->requirements[node];
  *placed = (Placed){.node = node, .cause = NONE};
  for (uint32_t i = requirement->loads; i < requirement->hazards; i++) {
    Link link = finder->links[i];
    Counter counter = (Counter)link.amount;
    uint32_t number = finder->number[link.node * COUNTER_COUNT + counter];
    if (number <= finder->retired[counter])
      continue;
    uint32_t later = MINIMUM(finder->issued[counter] - number, finder->weakest[counter]);
    wait_require(&placed->wait, counter, is_unordered(finder, counter) ? 0 : later);
    placed->cause = link.node;
    placed->slots = 1;
  }
  if (requirement->wait.counters && !requirement->waits_last)
    add_own_wait(finder, requirement, placed);
  int32_t states = placed->slots && finder->waits_are_states;
  for (uint32_t i = requirement->hazards; i < requirement->delays; i++) {
    Link link = finder->links[i];
    int32_t lacking = finder->behind[link.node] + link.amount - finder->position - states;
    if (lacking <= 0)
      continue;
    states += lacking;
    placed->slots += (uint8_t)lacking;
    placed->cause = link.node;
  }
  return states;
}

static inline void retire(NeedFinder *finder, WaitCounts wait) {
  for (uint32_t left = wait.counters; left; left &= left - 1) {
    Counter counter = (Counter)__builtin_ctz(left);
    if (finder->issued[counter] - finder->retired[counter] > wait.count[counter] &&
        !(wait.count[counter] && is_unordered(finder, counter)))
      finder->retired[counter] = finder->issued[counter] - wait.count[counter];
  }
}

static inline void take(NeedFinder *finder, uint32_t node, Placed *placed) {
  const Requirement *requirement = &finder->requirements[node];
  finder->position += place(finder, node, placed) + requirement->worth;
  finder->behind[node] = finder->position;
  retire(finder, placed->wait);
  if (!requirement->counts)
    return;
  for (uint32_t left = requirement->counters; left; left &= left - 1) {
    Counter counter = (Counter)__builtin_ctz(left);
    finder->number[node * COUNTER_COUNT + counter] = finder->issued[counter] +=
        requirement->accesses;
    if (requirement->overtakes)
      finder->overtaker[counter] = finder->issued[counter];
  }
  if (requirement->waits_last)
    retire(finder, requirement->wait);
}

Placed needs_peek(const NeedFinder *finder, uint32_t node) {
  Placed placed;
  place(finder, node, &placed);
  return placed;
}

Placed needs_take(NeedFinder *finder, uint32_t node) {
  Placed placed;
  take(finder, node, &placed);
  return placed;
}

void needs_take_trip(NeedFinder *finder, const uint32_t *order, uint32_t count, Placed *trip) {
  // A local copy cannot be one of the arrays that are written, so it can stay in registers.
  NeedFinder local = *finder;
  for (uint32_t i = 0; i < local.count; i++)
    take(&local, i < count ? order[i] : i, &trip[i]);
  *finder = local;
}

void needs_try(const NeedFinder *finder, const uint32_t *nodes, uint32_t count, Placed *placed,
               uint32_t *saved) {
  NeedFinder local = *finder;
  uint32_t *next = saved;
  for (uint32_t i = 0; i < count; i++) {
    for (uint32_t left = local.requirements[nodes[i]].counters; left; left &= left - 1)
      *next++ = local.number[nodes[i] * COUNTER_COUNT + (uint32_t)__builtin_ctz(left)];
    take(&local, nodes[i], &placed[i]);
  }
  for (uint32_t i = 0; i < count; i++) {
    local.behind[nodes[i]] = 0;
    for (uint32_t left = local.requirements[nodes[i]].counters; left; left &= left - 1)
      local.number[nodes[i] * COUNTER_COUNT + (uint32_t)__builtin_ctz(left)] = *saved++;
  }
}
