#include "emit/pins.h"

#include "driver/check.h"
#include "machine/hazard_roles.h"
#include "support/text.h"

typedef struct Pinner {
  const Machine *machine;
  const Origin *origins;
  Function *function;
  Instruction *instructions;
  const char **reasons; // NULL where a pin only follows from another
  bool changed;
} Pinner;

static bool is_pinned(const Pinner *pinner, uint32_t index) {
  return pinner->instructions[index].flags & INSTRUCTION_BOUNDARY;
}

// Pins instructions `first` to `end` - 1, as far as there are any.
static void pin(Pinner *pinner, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < MINIMUM(end, pinner->function->instructions.count); i++) {
    pinner->changed |= !is_pinned(pinner, i);
    pinner->instructions[i].flags |= INSTRUCTION_BOUNDARY;
  }
}

// Whether padding or a wait may be there for a reason that the observers do not know.
static bool serves_more(const Machine *machine, const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  if (starts_with(opcode->name, "S_NOP"))
    return hazard_counts_vector_instructions(machine);
  if (hazard_waits_on_dependencies(opcode)) {
    int64_t bits = hazard_immediate(instruction);
    uint32_t known = dependency_counters_encode(dependency_counters_decode(bits));
    return (bits & known) != known;
  }
  // There a wait also proves that earlier accesses have read their addresses (xcnt).
  return opcode_has(opcode, TRAIT_WAIT) && machine->architecture == ARCHITECTURE_GFX1250;
}

static const char *own_reason(const Pinner *pinner, uint32_t index) {
  const Instruction *instruction = &pinner->instructions[index];
  const Opcode *opcode = instruction->opcode;
  if (pinner->origins && pinner->origins[index].irreplaceable)
    return "its statement makes more than instructions";
  if (pinner->origins && pinner->origins[index].conditional)
    return "it is assembled under a condition";
  if (serves_more(pinner->machine, instruction))
    return "it may serve a hazard that is not modelled";
  if (opcode->flags & (FLAG_VMEM | FLAG_SMRD) && opcode_has(opcode, TRAIT_SIDE_EFFECTS))
    return "it controls a cache";
  return NULL;
}

static void pin_for_own_sake(Pinner *pinner, uint32_t index) {
  const char *doubt = check_unmodelled(pinner->machine, &pinner->instructions[index]);
  pinner->reasons[index] = doubt ? doubt : own_reason(pinner, index);
  if (doubt) // its hazards are unknown, so all within their reach keep their distance
    pin(pinner, index - MINIMUM(index, HAZARD_WINDOW), index + HAZARD_WINDOW + 1);
  else if (pinner->reasons[index])
    pin(pinner, index, index + 1);
}

// The instructions of one statement are rewritten together, or not at all.
static void pin_statements(Pinner *pinner) {
  const Function *function = pinner->function;
  const Block *block = function->blocks.items;
  for (uint32_t first = 0, end = 0; first < function->instructions.count; first = end) {
    bool stays = false;
    for (; end < function->instructions.count &&
           pinner->origins[end].begin == pinner->origins[first].begin;
         end++)
      stays |= is_pinned(pinner, end);
    while (block->end <= first)
      block++;
    if (stays || end > block->end)
      pin(pinner, first, end);
  }
}

// s_delay_alu names up to two producers, each by how many of a kind back it is, and how many
// instructions lie between their consumers.
static void pin_delayed(Pinner *pinner, uint32_t index, uint32_t bits) {
  enum { FIRST_TRANS = 5, FIRST_OTHER = 8, FURTHEST = 64 };
  uint32_t skip = bits >> 4 & 7;
  pin(pinner, index + 1, index + skip + 2);
  for (uint32_t shift = 0; shift <= 7; shift += 7) {
    uint32_t id = bits >> shift & 15, first = index;
    bool trans = id >= FIRST_TRANS && id < FIRST_OTHER;
    uint32_t left = id >= FIRST_OTHER ? 1 : id - (trans ? FIRST_TRANS - 1 : 0);
    while (left && first && index - first < FURTHEST) {
      uint32_t classes = pinner->instructions[--first].opcode->classes;
      left -= id >= FIRST_OTHER || classes & (trans ? CLASS_TRANS : CLASS_VALU | CLASS_MFMA);
    }
    pin(pinner, first, index);
  }
}

// A rewritten region loses its s_delay_alu and s_clause. Those outside it keep what they count.
static void pin_counted(Pinner *pinner, SpanList spans) {
  const Span *span = spans.items + spans.count;
  for (uint32_t i = pinner->function->instructions.count; i-- > 0;) {
    while (span == spans.items + spans.count || (span > spans.items && span->first > i))
      span--;
    const Instruction *instruction = &pinner->instructions[i];
    if (!opcode_has(instruction->opcode, TRAIT_PADDING) ||
        (span_has_work(span) && !is_pinned(pinner, i)))
      continue;
    uint32_t bits = (uint32_t)hazard_immediate(instruction);
    if (starts_with(instruction->opcode->name, "S_CLAUSE"))
      pin(pinner, i + 1, i + (bits & 63) + 2);
    else if (starts_with(instruction->opcode->name, "S_DELAY_ALU"))
      pin_delayed(pinner, i, bits);
  }
}

static void note_reasons(Arena *arena, const Pinner *pinner, SpanList spans, StringList *notes) {
  for (const Span *span = spans.items; span < spans.items + spans.count; span++) {
    const char *last = NULL;
    for (uint32_t i = span->first; span_has_work(span) && i <= span->end; i++) {
      if (i == pinner->function->blocks.items[span->block].end)
        break;
      const char *reason = pinner->reasons[i];
      if (reason && reason != last)
        APPEND(arena, notes,
               arena_format(arena, "line %u, '%s', stays in place: %s",
                            pinner->instructions[i].location.line, pinner->instructions[i].text,
                            reason));
      last = reason;
    }
  }
}

SpanList pins_cut(Arena *arena, const Request *request, const Origin *origins, Function *function,
                  StringList *notes) {
  Pinner pinner = {request->machine, origins, function, function->instructions.items,
                   .reasons = NEW(arena, const char *, function->instructions.count)};
  SpanList spans = spans_cut(arena, function, request->choice);
  for (uint32_t i = 0; i < function->instructions.count; i++)
    pin_for_own_sake(&pinner, i);
  note_reasons(arena, &pinner, spans, notes);
  do {
    if (origins)
      pin_statements(&pinner);
    spans = spans_cut(arena, function, request->choice);
    pinner.changed = false;
    pin_counted(&pinner, spans);
  } while (pinner.changed);
  return spans;
}
