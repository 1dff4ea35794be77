#include "driver/assembly/pins/pins.h"

#include "analysis/check.h"
#include "driver/assembly/pins/pinner.h"
#include "isa/operands.h"
#include "machine/hazards/rules.h"
#include "program/address.h"

static Ruler hazard_ruler(const Pinner *pinner) {
  return hazard_counts_vector_instructions(pinner->machine) ? IN_VECTOR_INSTRUCTIONS
                                                            : IN_INSTRUCTIONS;
}

static const char *doubt_of(const Pinner *pinner, const Instruction *instruction) {
  const char *doubt = check_unmodelled(pinner->machine, instruction);
  if (!doubt || instruction->flags & INSTRUCTION_SYMBOLIC ||
      instruction->opcode->kind == KIND_OTHER)
    return doubt;
  Modifiers modifiers = modifiers_parse(instruction->text);
  return modifiers.other ? arena_format(pinner->scratch, "'%.*s' is not understood",
                                        (int)modifiers.other_length, modifiers.other)
                         : doubt;
}

static void pin_odd_instructions(Pinner *pinner) {
  for (uint32_t i = 0; i < pinner->function->instructions.count; i++) {
    const Instruction *instruction = &pinner->instructions[i];
    const Opcode *opcode = instruction->opcode;
    const char *doubt = doubt_of(pinner, instruction);
    if (doubt) { // its hazards are unknown
      pinner_explain(pinner, i, doubt);
      pinner->named[i] = true;
      pinner_pin_reach(pinner, i, UPWARDS, hazard_ruler(pinner));
      pinner_pin_reach(pinner, i, DOWNWARDS, hazard_ruler(pinner));
    } else if (opcode->flags & (FLAG_VMEM | FLAG_SMRD) && opcode_has(opcode, TRAIT_SIDE_EFFECTS)) {
      pinner_explain(pinner, i, "it controls a cache");
    } else if (instruction->flags & INSTRUCTION_SYMBOLIC && !opcode_has(opcode, TRAIT_BRANCH)) {
      pinner_explain(pinner, i, "an operand has no value before layout");
    }
  }
}

// The code beyond a gate may count on the distances that the code on this side gives.
static void pin_gates(Pinner *pinner) {
  for (uint32_t b = 0; b < pinner->function->blocks.count; b++) {
    const Block *block = &pinner->function->blocks.items[b];
    if (pinner->gates->entered[b]) {
      pinner_explain(pinner, block->first,
                     "code that is not followed leads here, so the code near it stays too");
      pinner_pin_reach(pinner, block->first, DOWNWARDS, hazard_ruler(pinner));
    }
    if (pinner->gates->left[b]) {
      pinner_explain(pinner, block->end - 1,
                     "it leads to code that is not followed, so the code near it stays too");
      pinner_pin_reach(pinner, block->end - 1, UPWARDS, hazard_ruler(pinner));
    }
  }
}

// The instructions of one statement are rewritten together, or not at all.
static void pin_statements(Pinner *pinner, const Origin *origins) {
  const Function *function = pinner->function;
  const Block *block = function->blocks.items;
  for (uint32_t first = 0, end = 0; first < function->instructions.count; first = end) {
    bool stays = false;
    for (; end < function->instructions.count && origins[end].begin == origins[first].begin; end++)
      stays |= pinner_holds(pinner, end);
    while (block->end <= first)
      block++;
    if (stays || end > block->end)
      pinner_pin(pinner, first, end, NONE);
  }
}

// Instructions `first` to `end` - 1.
typedef struct Range {
  uint32_t first, end;
} Range;

// s_delay_alu names up to two producers, each by how many of a kind back it is, and how many
// instructions lie between their consumers.
static Range delayed_by(const Pinner *pinner, uint32_t index, uint32_t bits) {
  enum { FIRST_TRANS = 5, FIRST_OTHER = 8, FURTHEST = 64 };
  Range range = {index, index + (bits >> 4 & 7) + 2};
  for (uint32_t shift = 0; shift <= 7; shift += 7) {
    uint32_t id = bits >> shift & 15, first = index;
    bool trans = id >= FIRST_TRANS && id < FIRST_OTHER;
    uint32_t left = id >= FIRST_OTHER ? 1 : id - (trans ? FIRST_TRANS - 1 : 0);
    while (left && first && index - first < FURTHEST) {
      uint32_t classes = pinner->instructions[--first].opcode->classes;
      left -= id >= FIRST_OTHER || classes & (trans ? CLASS_TRANS : CLASS_VALU | CLASS_MFMA);
    }
    range.first = MINIMUM(range.first, first);
  }
  return range;
}

// A rewritten region loses its s_delay_alu and s_clause. But any region may keep its text, so what
// one of these counts in another region stays in place.
static void pin_counted(Pinner *pinner, SpanList spans) {
  const Span *span = spans.items + spans.count;
  for (uint32_t i = pinner->function->instructions.count; i-- > 0;) {
    while (span == spans.items + spans.count || (span > spans.items && span->first > i))
      span--;
    const Instruction *instruction = &pinner->instructions[i];
    uint32_t bits = (uint32_t)instruction_immediate(instruction);
    Range counted = {i + 1, i + (bits & 63) + 2};
    if (instruction->opcode->operation == OP_DELAY_ALU)
      counted = delayed_by(pinner, i, bits);
    else if (instruction->opcode->operation != OP_CLAUSE)
      continue;
    if (span_has_work(span) && !pinner_holds(pinner, i)) {
      pinner_pin(pinner, counted.first, span->first, NONE);
      pinner_pin(pinner, span->end, counted.end, NONE);
    } else {
      pinner_pin(pinner, counted.first, counted.end, NONE);
    }
  }
}

static void note(Arena *arena, const Instruction *instruction, const char *reason,
                 StringList *notes) {
  APPEND(arena, notes,
         arena_format(arena, "line %u, '%s', stays in place: %s", instruction->location.line,
                      instruction->text, reason));
}

// Names what holds an instruction of a span with work, or ends one. A run of instructions with one
// reason is named by its first.
static void note_reasons(Arena *arena, const Pinner *pinner, SpanList spans, StringList *notes) {
  const Function *function = pinner->function;
  for (const Span *span = spans.items; span < spans.items + spans.count; span++) {
    const Block *block = &function->blocks.items[span->block];
    uint32_t first = span->first - (span->first > block->first);
    for (uint32_t i = first; span_has_work(span) && i < MINIMUM(span->end + 1, block->end); i++) {
      pinner->named[i] = true;
      if (pinner->causes[i])
        pinner->named[pinner->causes[i] - 1] = true;
    }
  }
  const char *last = NULL;
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const char *reason = pinner->named[i] ? pinner->reasons[i] : NULL;
    if (reason && reason != last)
      note(arena, &pinner->instructions[i], reason, notes);
    last = reason;
  }
}

static const char *explain_fixed_size(Arena *arena, const Instruction *counter) {
  return arena_format(arena,
                      "%s a fixed number of bytes, so no code may change its size and nothing in "
                      "the file is reordered; assemble the file, and schedule the object",
                      address_reads_pc(counter->opcode) ? "its result is offset by"
                                                        : "it jumps by");
}

static bool has_work(SpanList spans) {
  for (uint32_t i = 0; i < spans.count; i++)
    if (span_has_work(&spans.items[i]))
      return true;
  return false;
}

SpanList pins_cut(Arena *arena, const Request *request, const Linkage *linkage, uint32_t index,
                  const Gates *gates, Function *function, StringList *notes) {
  SpanList spans = spans_cut(arena, function, request->choice);
  if (!has_work(spans))
    return spans;
  const Origin *origins = linkage->assembly->text ? linkage->assembly->origins[index] : NULL;
  Arena *scratch = arena_scratch(arena);
  Pinner pinner = pinner_create(scratch, request->machine, gates, function);
  if (linkage->counts_bytes) {
    note(arena, linkage->counts_bytes, explain_fixed_size(arena, linkage->counts_bytes), notes);
    pinner_pin(&pinner, 0, function->instructions.count, NONE);
  } else {
    pins_find_waits(&pinner); // first, while the only boundaries are the loader's
    pins_find_modes(&pinner);
    pin_odd_instructions(&pinner);
    if (origins)
      pins_find_text(&pinner, linkage->assembly->text, origins);
    pin_gates(&pinner);
    pins_find_nops(&pinner);
  }
  note_reasons(arena, &pinner, spans, notes);
  do {
    if (origins)
      pin_statements(&pinner, origins);
    spans = spans_cut(arena, function, request->choice);
    pinner.changed = false;
    pin_counted(&pinner, spans);
  } while (pinner.changed);
  arena_destroy(scratch);
  return spans;
}
