#include "load/assembly/listing.h"

#include "load/assembly/indexing.h"
#include "program/address.h"
#include "support/limits.h"
#include "support/names.h"
#include "support/text.h"

bool listing_is_full(const Listing *listing) {
  return listing->entries.count > LIMIT_ASSEMBLY_INSTRUCTIONS;
}

void listing_add_fact(Listing *listing, const char *kernel, const char *key, uint64_t value) {
  static const struct {
    const char *key;
    size_t field;
  } table[] = {
      {".amdhsa_group_segment_fixed_size", offsetof(Function, lds_bytes)},
      {".group_segment_fixed_size", offsetof(Function, lds_bytes)},
      {".amdhsa_next_free_vgpr", offsetof(Function, vector_registers)},
      {".vgpr_count", offsetof(Function, vector_registers)},
      {".amdhsa_next_free_sgpr", offsetof(Function, scalar_registers)},
      {".max_flat_workgroup_size", offsetof(Function, workgroup_size)},
  };
  for (size_t i = 0; i < COUNT_OF(table); i++)
    if (strcmp(key, table[i].key) == 0)
      APPEND(listing->arena, &listing->facts,
             (KernelFact){arena_string(listing->arena, kernel, strlen(kernel)), table[i].field,
                          (uint32_t)MINIMUM(value, UINT32_MAX)});
}

// What is known of the place above one entry.
typedef struct Place {
  const Label *label; // the one that names it best
  const Label *title; // the first that is not temporary and that nothing names
  bool is_entered, is_named, starts_block, starts_function, dropped;
  bool escapes; // its address goes further than to a jump that is followed
  uint32_t function, block, kept_above;
} Place;

typedef struct Cutter {
  Arena *arena;
  Listing *listing;
  Assembly *assembly;
  Diagnostics *diagnostics;
  Place *places;
  uint32_t next_hint, next_mention;
  bool has_banks, failed;
} Cutter;

static int label_rank(const Label *label) {
  return label ? 1 + 4 * label->is_function + 2 * !label->temporary + label->is_named : 0;
}

// An alias stands where its label does. Each chain is walked once, and then cut short.
static void place_aliases(Listing *listing) {
  Label *labels = listing->labels.items;
  IndexList chain = {0};
  for (uint32_t i = 0; i < listing->labels.count; i++) {
    uint32_t last = i;
    for (uint32_t next; (next = labels[last].meaning); last = next - 1) {
      labels[last].meaning = 0;
      labels[last].temporary = true; // so that the label itself names the place
      APPEND(listing->arena, &chain, last);
    }
    while (chain.count)
      labels[chain.items[--chain.count]].position = labels[last].position;
  }
}

// A label right below s_getpc_b64 gives offsets their base, and is no target.
static bool is_base(const Listing *listing, const Mention *mention) {
  uint32_t position = listing->labels.items[mention->label].position;
  return position - 1 < listing->entries.count &&
         listing->entries.items[mention->entry].label == NONE &&
         address_reads_pc(listing->entries.items[position - 1].instruction.opcode);
}

// Returns whether any label is declared a function.
static bool place_labels(Cutter *cutter) {
  Listing *listing = cutter->listing;
  place_aliases(listing);
  for (uint32_t i = 0; i < listing->mentions.count; i++)
    if (!is_base(listing, &listing->mentions.items[i]))
      listing->labels.items[listing->mentions.items[i].label].is_named = true;
  bool typed = false;
  for (uint32_t i = 0; i < listing->labels.count; i++) {
    const Label *label = &listing->labels.items[i];
    bool is_entered =
        label->is_named || label->is_function || label->is_stored || label->is_exported;
    if (label->position == NONE || (label->temporary && !is_entered))
      continue;
    Place *place = &cutter->places[label->position];
    place->starts_block = true;
    place->starts_function |= label->is_function;
    place->is_entered |= is_entered;
    place->is_named |= label->is_named || label->is_function;
    place->escapes |= label->is_stored || label->is_exported;
    typed |= label->is_function;
    if (!place->title && !label->temporary && !label->is_named &&
        (!label->is_stored || label->is_exported))
      place->title = label;
    if (label_rank(label) > label_rank(place->label))
      place->label = label;
  }
  return typed;
}

static bool is_filler(const Opcode *opcode) {
  return opcode->operation == OP_DATA || opcode->operation == OP_SCALAR_NOP ||
         opcode->operation == OP_CODE_END;
}

// Finds where functions start, and drops the alignment and data that control never reaches.
static void place_functions(Cutter *cutter) {
  const Label *labels = cutter->listing->labels.items;
  bool typed = place_labels(cutter), reached = true, ended = false, jumped = false;
  uint32_t furthest_named = 0; // by the entries so far
  for (uint32_t i = 0; i < cutter->listing->entries.count; i++) {
    const Entry *entry = &cutter->listing->entries.items[i];
    const Opcode *opcode = entry->instruction.opcode;
    Place *place = &cutter->places[i];
    // With no declarations to go by, a label that follows s_endpgm and that nothing names. A loop's
    // label may stand beside it, unless the code above reaches this far. The same goes for a
    // return.
    bool looks_new = !typed && place->title &&
                     (furthest_named < i ? ended || jumped : ended && !place->is_named);
    if (entry->label != NONE && labels[entry->label].position != NONE)
      furthest_named = MAXIMUM(furthest_named, labels[entry->label].position);
    place->starts_function |= i == 0 || entry->starts_section || looks_new;
    if (i == 0 || entry->starts_section)
      reached = opcode->operation != OP_DATA;
    // What data names may be data itself.
    reached |=
        place->is_named || ((looks_new || place->is_entered) && opcode->operation != OP_DATA);
    place->dropped =
        !reached && (is_filler(opcode) || entry->is_zero || opcode_has(opcode, TRAIT_META));
    if (place->dropped)
      continue;
    reached = !opcode_has(opcode, TRAIT_NO_FALL_THROUGH);
    ended = !reached && !opcode_has(opcode, TRAIT_BRANCH);
    jumped = address_jumps(opcode);
  }
}

static void copy_instructions(Cutter *cutter, Function *function, uint32_t first, uint32_t end) {
  const Entry *entries = cutter->listing->entries.items;
  Instruction *instructions = NEW(cutter->arena, Instruction, end - first);
  Origin *origins = cutter->assembly->text ? NEW(cutter->arena, Origin, end - first) : NULL;
  uint32_t *serials = NEW(cutter->arena, uint32_t, end - first), count = 0;
  cutter->assembly->serials[cutter->assembly->functions.count] = serials;
  bool block_ended = true;
  for (uint32_t i = first; i < end; i++) {
    Place *place = &cutter->places[i];
    place->kept_above = count;
    block_ended |= place->starts_block;
    if (place->dropped)
      continue;
    if (block_ended) {
      const char *name = place->label
                             ? place->label->name
                             : arena_format(cutter->arena, "bb.%u", function->blocks.count);
      APPEND(cutter->arena, &function->blocks, (Block){.name = name, .first = count});
    }
    place->function = cutter->assembly->functions.count + 1;
    place->block = function->blocks.count - 1;
    instructions[count] = entries[i].instruction;
    instructions[count].id = count;
    // In text, data lies between the slots, whether or not it is a number.
    bool is_data = origins && entries[i].instruction.opcode->operation == OP_DATA;
    serials[count] = is_data ? NONE : entries[i].serial;
    if (origins)
      origins[count] = entries[i].origin;
    else
      instructions[count].location.line = count + 1;
    function->blocks.items[place->block].end = ++count;
    block_ended = opcode_has(entries[i].instruction.opcode, TRAIT_BRANCH | TRAIT_NO_FALL_THROUGH);
  }
  function->instructions.items = instructions;
  function->instructions.count = function->instructions.capacity = count;
  if (origins)
    cutter->assembly->origins[cutter->assembly->functions.count] = origins;
}

static void copy_hints(Cutter *cutter, Function *function, uint32_t end) {
  const HintList *hints = &cutter->listing->hints;
  bool is_last = end == cutter->listing->entries.count;
  for (; cutter->next_hint < hints->count; cutter->next_hint++) {
    Hint hint = hints->items[cutter->next_hint];
    if (hint.position >= end && !is_last)
      break;
    hint.position = hint.position < end ? cutter->places[hint.position].kept_above
                                        : function->instructions.count;
    APPEND(cutter->arena, &function->hints, hint);
  }
}

// Returns false if the label is not in the block's function.
static bool link_to_label(Cutter *cutter, Block *block, uint32_t label) {
  uint32_t position = cutter->listing->labels.items[label].position;
  if (position == NONE ||
      cutter->places[position].function != cutter->assembly->functions.count + 1)
    return false;
  uint32_t target = cutter->places[position].block;
  if (!block->successors.count || block->successors.items[block->successors.count - 1] != target)
    APPEND(cutter->arena, &block->successors, target);
  return true;
}

static bool is_indirect(const Entry *entry) {
  return opcode_has(entry->instruction.opcode, TRAIT_BRANCH) && entry->label == NONE;
}

// A long jump builds its target from a label in its own block. The address of any other label that
// is named, but for a direct branch's, may go anywhere.
static void follow_mention(Cutter *cutter, Function *function, const Mention *mention) {
  const Listing *listing = cutter->listing;
  const Label *label = &listing->labels.items[mention->label];
  const Entry *entry = &listing->entries.items[mention->entry];
  const Place *place = &cutter->places[mention->entry];
  if (place->dropped || is_base(listing, mention))
    return;
  Block *block = &function->blocks.items[place->block];
  const Opcode *last = function->instructions.items[block->end - 1].opcode;
  bool is_direct = entry->label != NONE;
  bool jumps = is_direct || (address_jumps(last) && label->position != NONE &&
                             !cutter->places[label->position].escapes);
  if (jumps && link_to_label(cutter, block, mention->label))
    return;
  if (label->position != NONE)
    cutter->places[label->position].escapes = true;
  if (is_direct && label->position != listing->entries.count)
    diagnose(cutter->diagnostics, SEVERITY_WARNING, entry->instruction.location,
             "'%s' is not in this function, so the branch is not followed", label->name);
}

// A jump whose target is unknown may return, or reach any label whose address has escaped.
static void link_indirect_branches(Cutter *cutter, Function *function, uint32_t first,
                                   uint32_t end) {
  IndexList targets = {0};
  for (uint32_t i = first + 1; i < end; i++)
    if (cutter->places[i].escapes && !cutter->places[i].dropped)
      APPEND(cutter->listing->arena, &targets, cutter->places[i].block);
  for (uint32_t i = first, edges = 0; i < end; i++) {
    const Entry *entry = &cutter->listing->entries.items[i];
    Block *block = &function->blocks.items[cutter->places[i].block];
    if (!is_indirect(entry) || block->successors.count)
      continue;
    edges += targets.count;
    if (edges > LIMIT_INDIRECT_EDGES) {
      cutter->failed = !diagnose(cutter->diagnostics, SEVERITY_ERROR, entry->instruction.location,
                                 "expected at most %d pairs of an indirect branch and a label that "
                                 "it may reach, found more",
                                 LIMIT_INDIRECT_EDGES);
      return;
    }
    for (uint32_t k = 0; k < targets.count; k++)
      APPEND(cutter->arena, &block->successors, targets.items[k]);
  }
}

static void link_blocks(Cutter *cutter, Function *function, uint32_t first, uint32_t end) {
  for (uint32_t b = 0; b + 1 < function->blocks.count; b++) {
    Block *block = &function->blocks.items[b];
    if (!opcode_has(function->instructions.items[block->end - 1].opcode, TRAIT_NO_FALL_THROUGH))
      APPEND(cutter->arena, &block->successors, b + 1);
  }
  const Listing *listing = cutter->listing;
  for (; cutter->next_mention < listing->mentions.count &&
         listing->mentions.items[cutter->next_mention].entry < end;
       cutter->next_mention++)
    follow_mention(cutter, function, &listing->mentions.items[cutter->next_mention]);
  link_indirect_branches(cutter, function, first, end);
}

// A later function may name a label, so this comes last.
static void mark_taken_addresses(const Cutter *cutter) {
  for (uint32_t i = 0; i < cutter->listing->entries.count; i++) {
    const Place *place = &cutter->places[i];
    if (place->escapes && place->block && !place->dropped)
      cutter->assembly->functions.items[place->function - 1]
          ->blocks.items[place->block]
          .address_taken = true;
  }
}

// The instruction that makes the address of a mention's label: a direct call, or the s_getpc_b64 to
// whose result it is added. NONE if there is none.
static uint32_t maker_of(const Cutter *cutter, const Mention *mention) {
  enum { FURTHEST = 64 };
  const Entry *entries = cutter->listing->entries.items;
  if (opcode_has(entries[mention->entry].instruction.opcode, TRAIT_CALL))
    return mention->entry;
  for (uint32_t i = mention->entry; mention->entry - i < FURTHEST; i--) {
    const Opcode *opcode = entries[i].instruction.opcode;
    if (address_reads_pc(opcode))
      return i;
    if (!i || cutter->places[i].starts_block || opcode_has(opcode, TRAIT_BRANCH | TRAIT_CALL))
      break;
  }
  return NONE;
}

static void add_references(const Cutter *cutter) {
  const Listing *listing = cutter->listing;
  Function **functions = cutter->assembly->functions.items;
  for (uint32_t i = 0; i < listing->mentions.count; i++) {
    const Mention *mention = &listing->mentions.items[i];
    uint32_t position = listing->labels.items[mention->label].position;
    if (position == NONE || !cutter->places[position].function || is_base(listing, mention))
      continue;
    uint32_t maker = maker_of(cutter, mention);
    const Place *to = &cutter->places[position];
    if (maker != NONE && cutter->places[maker].function)
      APPEND(cutter->arena, &functions[cutter->places[maker].function - 1]->references,
             (Reference){cutter->places[maker].kept_above, functions[to->function - 1], to->block});
  }
}

static void cut_function(Cutter *cutter, const Decoder *decoder, uint32_t first, uint32_t end) {
  Assembly *assembly = cutter->assembly;
  const Place *start = &cutter->places[first];
  const Label *label = start->title && !start->label->is_function ? start->title : start->label;
  Function *function = NEW(cutter->arena, Function, 1);
  *function = (Function){.name = label ? label->name : "code",
                         .opcodes = decoder->opcodes,
                         .cell_count = CELL_FIRST_VIRTUAL,
                         .wave_size = assembly->wave_size};
  copy_instructions(cutter, function, first, end);
  copy_hints(cutter, function, end);
  if (!function->instructions.count)
    return;
  function->location = function->instructions.items[0].location;
  if (label && label->line)
    function->location = (Location){assembly->path, label->line, 1};
  link_blocks(cutter, function, first, end);
  function_find_loops(cutter->arena, function);
  indexing_resolve(cutter->arena, function, cutter->has_banks);
  APPEND(cutter->arena, &assembly->functions, function);
}

// Where the descriptor and the metadata both give a figure, the larger stands.
static void apply_facts(const Listing *listing, const FunctionList *functions) {
  Names names = {.arena = listing->arena};
  for (uint32_t i = 0; i < functions->count; i++)
    names_set(&names, functions->items[i]->name, i);
  for (uint32_t i = 0; i < listing->facts.count; i++) {
    const KernelFact *fact = &listing->facts.items[i];
    uint32_t found = names_find(&names, fact->kernel);
    if (found != NONE) {
      functions->items[found]->is_kernel = true;
      uint32_t *field = (uint32_t *)((char *)functions->items[found] + fact->field);
      *field = MAXIMUM(*field, fact->value);
    }
  }
}

bool listing_finish(Listing *listing, const Decoder *decoder, Assembly *assembly,
                    Diagnostics *diagnostics) {
  if (listing_is_full(listing))
    return diagnose(diagnostics, SEVERITY_ERROR, (Location){.file = assembly->path},
                    "expected at most %d instructions, found more", LIMIT_ASSEMBLY_INSTRUCTIONS);
  uint32_t count = listing->entries.count, most_functions = 0;
  Cutter cutter = {decoder->arena,
                   listing,
                   assembly,
                   diagnostics,
                   .places = NEW(listing->arena, Place, count + 1),
                   .has_banks = decoder->has_banks};
  place_functions(&cutter);
  for (uint32_t i = 0; i < count; i++)
    most_functions += cutter.places[i].starts_function;
  assembly->serials = NEW(cutter.arena, uint32_t *, most_functions);
  if (assembly->text)
    assembly->origins = NEW(cutter.arena, Origin *, most_functions);
  for (uint32_t first = 0, end = 1; end <= count; end++) {
    if (end == count || cutter.places[end].starts_function) {
      cut_function(&cutter, decoder, first, end);
      first = end;
    }
  }
  if (!assembly->functions.count && !listing->may_be_empty)
    return diagnose(diagnostics, SEVERITY_ERROR, (Location){.file = assembly->path},
                    "expected instructions, found none");
  mark_taken_addresses(&cutter);
  add_references(&cutter);
  apply_facts(listing, &assembly->functions);
  return !cutter.failed;
}
