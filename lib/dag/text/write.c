#include "dag/text.h"

#include "dag/text/words.h"
#include "support/names.h"

#include <ctype.h>
#include <inttypes.h>

// The cells of a virtual register that the region names.
typedef struct Extent {
  int64_t number;
  uint32_t first, end;
  uint8_t file;
  bool introduced;
} Extent;

typedef struct Writer {
  Text *text;
  Arena *scratch;
  const Region *region;
  Names extent_by_number;
  LIST(Extent) extents;
  Names defined; // what a reader of the text so far takes each opcode name to mean
  OpcodeTable known;
} Writer;

static void write_quoted(Text *text, const char *string) {
  text_print(text, "\"");
  for (const char *c = string; *c; c++)
    if (*c == '"' || *c == '\\' || *c == '\n')
      text_print(text, "\\%c", *c == '\n' ? 'n' : *c);
    else if (iscntrl((unsigned char)*c))
      text_print(text, "\\x%02X", *c);
    else
      text_append(text, c, 1);
  text_print(text, "\"");
}

static void write_name(Text *text, const char *name) {
  const char *end = name;
  while (isalnum((unsigned char)*end) || *end == '_')
    end++;
  if (*end || !isalpha((unsigned char)*name))
    write_quoted(text, name);
  else
    text_print(text, "%s", name);
}

static void write_set(Text *text, const Keyword *table, uint32_t set, const char *before,
                      const char *after) {
  for (; table->name; table++)
    if (set & table->value)
      text_print(text, "%s%s%s", before, table->name, after);
}

static void write_location(Text *text, Location location) {
  if (!location.file)
    return;
  text_print(text, " at(");
  write_quoted(text, location.file);
  text_print(text, ", %u, %u)", location.line, location.column);
}

static Extent *extent_of(Writer *writer, const Operand *operand) {
  const char *key = arena_format(writer->scratch, "%" PRId64, operand->value);
  uint32_t index = names_find(&writer->extent_by_number, key);
  if (index == NONE) {
    index = writer->extents.count;
    names_set(&writer->extent_by_number, key, index);
    APPEND(writer->scratch, &writer->extents,
           (Extent){operand->value, operand->cell, operand->cell, operand->file, false});
  }
  return &writer->extents.items[index];
}

static void measure_registers(Writer *writer, const Instruction *instructions, uint32_t count) {
  for (uint32_t i = 0; instructions && i < count; i++)
    for (uint32_t k = 0; k < instructions[i].operand_count; k++) {
      const Operand *operand = &instructions[i].operands[k];
      if (!operand_is_virtual(operand))
        continue;
      Extent *extent = extent_of(writer, operand);
      extent->first = MINIMUM(extent->first, operand->cell);
      extent->end = MAXIMUM(extent->end, operand->cell + operand->count);
    }
}

static void write_part(Text *text, uint32_t first, uint32_t count, uint32_t width) {
  if (count < width)
    text_print(text, count == 1 ? "[%u]" : "[%u:%u]", first, first + count - 1);
}

static void write_virtual(Text *text, Extent *extent, uint32_t cell, uint32_t count) {
  uint32_t width = extent->end - extent->first;
  text_print(text, "%%%" PRId64, extent->number);
  if (!extent->introduced)
    text_print(text, ":%s%u", keyword_name(text_files, extent->file), width);
  extent->introduced = true;
  write_part(text, cell - extent->first, count, width);
}

static void write_physical(Text *text, uint32_t cell, uint32_t count) {
  const Bank *bank = text_banks;
  while (bank[1].name && (cell < bank->cell || cell + count > bank->cell + bank->count))
    bank++;
  text_print(text, "%s", bank->name);
  if (bank->count <= 2)
    write_part(text, cell - bank->cell, count, bank->count);
  else
    text_print(text, count == 1 ? "%u" : "[%u:%u]", cell - bank->cell,
               cell - bank->cell + count - 1);
}

static void write_operand(Writer *writer, const Operand *operand, uint32_t usual_role) {
  Text *text = writer->text;
  write_set(text, text_operand_flags, operand->flags, "", " ");
  uint32_t role = operand->flags & (OPERAND_READ | OPERAND_WRITE);
  if (operand->count && role != usual_role)
    text_print(text, "%s ", keyword_name(text_operand_roles, role));
  if (!operand->count)
    text_print(text, operand->flags & OPERAND_IMMEDIATE ? "%" PRId64 : "?", operand->value);
  else if (operand->cell >= CELL_FIRST_VIRTUAL)
    write_virtual(text, extent_of(writer, operand), operand->cell, operand->count);
  else
    write_physical(text, operand->cell, operand->count);
}

// Defines the opcode, unless a reader would arrive at the same facts.
static void define_opcode(Writer *writer, const Opcode *opcode) {
  uint32_t index = names_find(&writer->defined, opcode->name);
  const Opcode *assumed = index == NONE
                              ? opcode_from_name(&writer->known, opcode->name, strlen(opcode->name))
                              : writer->known.list.items[index];
  if (assumed->llvm_flags != opcode->llvm_flags || assumed->traits != opcode->traits ||
      opcode->parts.count) {
    assumed = opcode_copy(&writer->known, opcode, 0);
    text_print(writer->text, ".opcode ");
    write_name(writer->text, opcode->name);
    write_set(writer->text, text_traits, opcode->traits, " ", "");
    if (opcode->llvm_flags)
      text_print(writer->text, " flags(0x%" PRIX64 ")", opcode->llvm_flags);
    for (uint32_t i = 0; i < opcode->parts.count; i++) {
      text_print(writer->text, i ? ", " : " parts(");
      write_name(writer->text, opcode->parts.items[i]->name);
    }
    text_print(writer->text, opcode->parts.count ? ")\n" : "\n");
  }
  names_set(&writer->defined, opcode->name, assumed->index);
}

static void write_operation(Writer *writer, const Opcode *opcode) {
  if (!opcode_has(opcode, TRAIT_INLINE_ASM)) {
    write_name(writer->text, opcode->name);
    return;
  }
  text_print(writer->text, "asm");
  write_set(writer->text, text_traits, opcode->traits, " ", "");
  text_print(writer->text, " \"");
  for (uint32_t i = 0; i < opcode->parts.count; i++)
    text_print(writer->text, "%s%s", i ? "\\n" : "", opcode->parts.items[i]->name);
  text_print(writer->text, "\"");
}

static void write_attributes(Text *text, const Instruction *instruction, uint32_t usual_id) {
  for (const Keyword *counter = text_counters; counter->name; counter++)
    if (wait_has(instruction->wait, counter->value))
      text_print(text, " %s(%u)", counter->name, instruction->wait.count[counter->value]);
  if (!instruction->wait.counters && opcode_has(instruction->opcode, TRAIT_WAIT))
    text_print(text, " no_wait");
  write_set(text, text_instruction_flags, instruction->flags, " ", "");
  if (instruction->id != usual_id)
    text_print(text, " id(%u)", instruction->id);
  if (instruction->text) {
    text_print(text, " text(");
    write_quoted(text, instruction->text);
    text_print(text, ")");
  }
  write_location(text, instruction->location);
}

// A line that starts with `directive` or, if that is NULL, with `node` as a label.
static void write_instruction(Writer *writer, const char *directive, uint32_t node,
                              const Instruction *instruction) {
  Text *text = writer->text;
  if (!opcode_has(instruction->opcode, TRAIT_INLINE_ASM)) {
    for (uint32_t i = 0; i < instruction->opcode->parts.count; i++)
      define_opcode(writer, instruction->opcode->parts.items[i]);
    define_opcode(writer, instruction->opcode);
  }
  if (directive)
    text_print(text, "%s ", directive);
  else
    text_print(text, "%4u: ", node);
  uint32_t results = 0;
  for (; results < instruction->operand_count; results++) {
    const Operand *operand = &instruction->operands[results];
    if (!operand->count || (operand->flags & (OPERAND_WRITE | OPERAND_IMPLICIT)) != OPERAND_WRITE)
      break;
    text_print(text, "%s", results ? ", " : "");
    write_operand(writer, operand, OPERAND_WRITE);
  }
  text_print(text, "%s", results ? " = " : "");
  write_operation(writer, instruction->opcode);
  for (uint32_t i = results; i < instruction->operand_count; i++) {
    text_print(text, "%s", i > results ? ", " : " ");
    write_operand(writer, &instruction->operands[i], OPERAND_READ);
  }
  write_attributes(text, instruction, node);
  text_print(text, "\n");
}

static void write_hint(Text *text, const Hint *hint) {
  text_print(text, "      %s", keyword_name(text_hints, hint->kind));
  text_print(text, hint->kind == HINT_STRATEGY ? " %u" : " 0x%X", hint->mask);
  if (hint->kind == HINT_GROUP)
    text_print(text, ", %d, %d", hint->size, hint->sync_id);
  write_location(text, hint->location);
  text_print(text, "\n");
}

static void write_instructions(Writer *writer) {
  const Region *region = writer->region;
  if (region->boundary_above)
    write_instruction(writer, ".above", NONE, region->boundary_above);
  for (uint32_t node = 0, hint = 0; node <= region->count; node++) {
    for (; hint < region->hints.count && region->hints.items[hint].position <= node; hint++)
      write_hint(writer->text, &region->hints.items[hint]);
    if (node < region->count)
      write_instruction(writer, NULL, node, &region->instructions[node]);
  }
  if (region->boundary_below)
    write_instruction(writer, ".below", NONE, region->boundary_below);
  for (uint32_t i = 0; i < region->rest_of_trip_count; i++)
    write_instruction(writer, ".rest", NONE, &region->rest_of_trip[i]);
}

// The first run of members from `*first` on and below `end`. Returns its length.
static uint32_t next_run(const Word *set, uint32_t *first, uint32_t end) {
  *first = bitset_next(set, bitset_words(end), *first);
  uint32_t length = 0;
  while (*first < end && *first + length < end && bitset_has(set, *first + length))
    length++;
  return length;
}

// Virtual registers that no instruction names have no bearing on the region, and are left out.
static void write_cells(Writer *writer, const char *directive, const Word *cells) {
  text_print(writer->text, "%s", directive);
  for (const Bank *bank = text_banks; cells && bank->name; bank++) {
    uint32_t cell = bank[1].name ? bank->cell : CELL_OTHER;
    for (uint32_t run; (run = next_run(cells, &cell, bank->cell + bank->count)); cell += run) {
      text_print(writer->text, " ");
      write_physical(writer->text, cell, run);
    }
  }
  for (uint32_t i = 0; cells && i < writer->extents.count; i++) {
    Extent *extent = &writer->extents.items[i];
    for (uint32_t cell = extent->first, run; (run = next_run(cells, &cell, extent->end));
         cell += run) {
      text_print(writer->text, " ");
      write_virtual(writer->text, extent, cell, run);
    }
  }
  text_print(writer->text, "\n");
}

static void write_pressure(Text *text, const char *directive, Pressure pressure) {
  const int32_t *in = pressure.in;
  if (in[0] || in[1] || in[2] || in[3])
    text_print(text, "%s %d %d %d %d\n", directive, in[0], in[1], in[2], in[3]);
}

static void write_disjoint(Text *text, const Region *region) {
  for (uint32_t node = 0; region->disjoint.rows && node < region->count; node++) {
    const Word *row = matrix_row(region->disjoint, node);
    if (bitset_next(row, region->disjoint.words, 0) >= node)
      continue;
    text_print(text, ".disjoint %u", node);
    for (uint32_t other = 0, run; (run = next_run(row, &other, node)); other += run)
      text_print(text, run == 1 ? " %u" : " %u..%u", other, other + run - 1);
    text_print(text, "\n");
  }
}

static void write_graph(Text *text, const Region *region) {
  write_disjoint(text, region);
  if (region->host_order) {
    text_print(text, ".host_order");
    for (uint32_t i = 0; i < region->count; i++)
      text_print(text, " %u", region->host_order[i]);
    text_print(text, "\n");
  }
  text_print(text, ".edges_listed\n");
  for (uint32_t i = 0; i < region->dag.edges.count; i++) {
    Edge edge = region->dag.edges.items[i];
    text_print(text, ".edge %u %u %s\n", edge.from, edge.to,
               keyword_name(text_edge_kinds, edge.kind));
  }
}

static void write_named(Text *text, const char *directive, const char *name) {
  text_print(text, name ? "%s " : "%s", directive);
  if (name)
    write_name(text, name);
  text_print(text, "\n");
}

static void write_heading(Text *text, const Region *region) {
  text_print(text, text->length ? "\n" : "iglp-dag 1\n\n");
  write_named(text, ".region", region->block);
  if (region->function)
    write_named(text, ".function", region->function);
  if (region->cpu)
    write_named(text, ".cpu", region->cpu);
  if (region->waves)
    text_print(text, ".launch %u %u\n%s", region->waves, region->workgroup_waves,
               region->staggered ? ".staggered\n" : "");
  text_print(text, "%s.counted_waits", region->in_loop ? ".loop\n" : "");
  for (const Keyword *counter = text_counters; counter->name; counter++)
    if (region->counted_waits >> counter->value & 1)
      text_print(text, " %s", counter->name);
  text_print(text, "\n");
  write_pressure(text, ".live_through", region->live_through);
  write_pressure(text, ".occupancy_limit", region->occupancy_limit);
  write_pressure(text, ".spill_limit", region->spill_limit);
}

void dag_text_write(Text *text, const Region *region) {
  Arena *scratch = arena_scratch(text->arena);
  Writer writer = {.text = text,
                   .scratch = scratch,
                   .region = region,
                   .extent_by_number = {.arena = scratch},
                   .defined = {.arena = scratch},
                   .known = {.arena = scratch}};
  measure_registers(&writer, region->boundary_above, 1);
  measure_registers(&writer, region->instructions, region->count);
  measure_registers(&writer, region->boundary_below, 1);
  measure_registers(&writer, region->rest_of_trip, region->rest_of_trip_count);
  write_heading(text, region);
  write_instructions(&writer);
  write_cells(&writer, ".live_out", region->live_out);
  if (region->asm_loaded)
    write_cells(&writer, ".asm_loaded", region->asm_loaded);
  write_graph(text, region);
  arena_destroy(scratch);
}
