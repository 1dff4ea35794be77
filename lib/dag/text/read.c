#include "dag/text.h"

#include "dag/derive.h"
#include "dag/effects.h"
#include "dag/text/instruction.h"
#include "support/limits.h"

typedef struct CellRange {
  uint32_t first, end;
} CellRange;

typedef LIST(CellRange) CellRangeList;

typedef struct Disjoint {
  uint32_t node;
  CellRange others;
} Disjoint;

// What has been read of one region.
typedef struct Pending {
  Region region;
  InstructionReader reader;
  InstructionList instructions, rest;
  Names labels;
  EdgeList edges;
  LIST(Disjoint) disjoint;
  CellRangeList live_out, asm_loaded;
  IndexList host_order;
  Location host_order_location;
  bool edges_listed, has_live_out, has_counted_waits;
} Pending;

typedef struct Parser {
  Arena *arena;
  LineScanner scanner;
  const char *cpu; // the caller's
  RegionList *regions;
  Pending pending;
} Parser;

static void set_cpu(Parser *parser, const char *cpu) {
  cpu = parser->pending.region.cpu = parser->cpu ? parser->cpu : cpu;
  WaitEncoding *encoding = &parser->pending.reader.wait_encoding;
  *encoding = cpu && starts_with(cpu, "gfx1") ? WAITS_GFX11 : WAITS_GFX9;
  if (cpu && starts_with(cpu, "gfx12"))
    *encoding = WAITS_GFX12;
}

// The processor and the function carry over from the region before.
static void start_region(Parser *parser) {
  Region before = parser->pending.region;
  parser->pending = (Pending){
      .region = {.function = before.function ? before.function : "main", .block = "entry"},
      .reader = instruction_reader_start(&parser->scanner),
      .labels = {.arena = parser->arena},
  };
  set_cpu(parser, before.cpu);
}

static Word *cell_set(Parser *parser, CellRangeList ranges) {
  Word *cells = bitset_create(parser->arena, parser->pending.region.cell_count);
  for (uint32_t i = 0; i < ranges.count; i++)
    for (uint32_t cell = ranges.items[i].first; cell < ranges.items[i].end; cell++)
      bitset_add(cells, cell);
  return cells;
}

// Results that the region leaves unread are there for later code, and so is what a loop carries.
static Word *guess_live_out(Arena *arena, const Region *region) {
  Word *live = bitset_create(arena, region->cell_count);
  Word *written = bitset_create(arena, region->cell_count);
  Word *carried = bitset_create(arena, region->cell_count);
  for (uint32_t node = 0; node < region->count; node++) {
    FOR_EACH_CELL (cell, &region->instructions[node], OPERAND_READ) {
      bitset_remove(live, cell);
      if (region->in_loop && !bitset_has(written, cell))
        bitset_add(carried, cell);
    }
    FOR_EACH_CELL (cell, &region->instructions[node], OPERAND_WRITE) {
      bitset_add(live, cell);
      bitset_add(written, cell);
    }
  }
  bitset_remove(live, CELL_SCC);
  bitset_unite(live, carried, bitset_words(region->cell_count));
  return live;
}

static uint32_t find_counted_waits(InstructionList instructions) {
  uint32_t counters = 0;
  for (uint32_t i = 0; i < instructions.count; i++)
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
      if (wait_has(instructions.items[i].wait, counter) &&
          instructions.items[i].wait.count[counter])
        counters |= 1U << counter;
  return counters;
}

static BitMatrix build_disjoint(Arena *arena, const Pending *pending) {
  BitMatrix matrix = matrix_create(arena, pending->instructions.count);
  for (uint32_t i = 0; i < pending->disjoint.count; i++) {
    Disjoint fact = pending->disjoint.items[i];
    for (uint32_t other = fact.others.first; other < fact.others.end; other++) {
      bitset_add(matrix_row(matrix, fact.node), other);
      bitset_add(matrix_row(matrix, other), fact.node);
    }
  }
  return matrix;
}

static bool is_permutation(Arena *arena, IndexList order, uint32_t count) {
  Word *seen = bitset_create(arena, count);
  for (uint32_t i = 0; i < order.count; i++)
    bitset_add(seen, order.items[i]);
  return order.count == count && bitset_count_common(seen, seen, bitset_words(count)) == count;
}

static void finish_region(Parser *parser) {
  Arena *arena = parser->arena;
  Pending *pending = &parser->pending;
  Region *region = &pending->region;
  region->opcodes = pending->reader.opcodes;
  region->cell_count = pending->reader.cell_count;
  region->wait_encoding = pending->reader.wait_encoding;
  region->instructions = pending->instructions.items;
  region->count = pending->instructions.count;
  region->rest_of_trip = pending->rest.items;
  region->rest_of_trip_count = pending->rest.count;
  region->host_order = pending->host_order.items;
  if (region->host_order && !is_permutation(arena, pending->host_order, region->count))
    parser->scanner.failed =
        !diagnose(parser->scanner.diagnostics, SEVERITY_ERROR, pending->host_order_location,
                  "expected each of the %u instructions once", region->count);
  region->live_out =
      pending->has_live_out ? cell_set(parser, pending->live_out) : guess_live_out(arena, region);
  if (pending->asm_loaded.count)
    region->asm_loaded = cell_set(parser, pending->asm_loaded);
  if (!pending->has_counted_waits)
    region->counted_waits =
        find_counted_waits(pending->instructions) | find_counted_waits(pending->rest);
  if (pending->disjoint.count)
    region->disjoint = build_disjoint(arena, pending);
  if (!pending->edges_listed) {
    derive_dependences(arena, region, &pending->edges);
    derive_wait_orders(arena, region, &pending->edges);
  }
  region->dag = dag_build(arena, region->count, pending->edges);
  APPEND(arena, parser->regions, COPY(arena, Region, region, 1));
}

static uint32_t read_node(Parser *parser) {
  uint32_t node = names_find(&parser->pending.labels, line_word(&parser->scanner));
  if (node == NONE)
    line_expected(&parser->scanner, "the label of an instruction above");
  return node == NONE ? 0 : node;
}

static bool has_content(const Pending *pending) {
  return pending->instructions.count || pending->region.hints.count || pending->edges_listed;
}

static void read_region(Parser *parser) {
  if (has_content(&parser->pending)) {
    finish_region(parser);
    start_region(parser);
  }
  if (parser->regions->count >= LIMIT_DAG_FILE_REGIONS)
    line_fail(&parser->scanner, "the file has more than %d regions", LIMIT_DAG_FILE_REGIONS);
  if (line_peek(&parser->scanner))
    parser->pending.region.block = line_name(&parser->scanner, "the name of a block");
}

static void read_function(Parser *parser) {
  parser->pending.region.function = line_name(&parser->scanner, "the name of a function");
}

static void read_cpu(Parser *parser) {
  if (parser->pending.instructions.count)
    line_fail(&parser->scanner, ".cpu must stand above the region's instructions");
  set_cpu(parser, line_name(&parser->scanner, "the name of a processor"));
}

static void read_loop(Parser *parser) { parser->pending.region.in_loop = true; }
static void read_launch(Parser *parser) {
  Region *region = &parser->pending.region;
  region->waves = (uint32_t)line_integer(&parser->scanner, "the waves on a CU", 1, LIMIT_WAVES);
  region->workgroup_waves = (uint32_t)line_integer(&parser->scanner, "the waves of a workgroup", 1,
                                                   MAXIMUM(region->waves, 1));
}

static void read_staggered(Parser *parser) { parser->pending.region.staggered = true; }
static void read_edges_listed(Parser *parser) { parser->pending.edges_listed = true; }
static void read_opcode(Parser *parser) { dag_text_read_opcode(&parser->pending.reader); }

static void read_edge(Parser *parser) {
  Edge edge = {.from = read_node(parser), .kind = EDGE_ORDER};
  edge.to = read_node(parser);
  if (edge.to <= edge.from)
    line_expected(&parser->scanner, "an instruction below the edge's first");
  if (line_peek(&parser->scanner))
    edge.kind = line_keyword(&parser->scanner, text_edge_kinds);
  APPEND(parser->arena, &parser->pending.edges, edge);
}

static void read_disjoint(Parser *parser) {
  Disjoint fact = {.node = read_node(parser)};
  do {
    fact.others.first = read_node(parser);
    uint32_t last = line_accept(&parser->scanner, "..") ? read_node(parser) : fact.others.first;
    if (last < fact.others.first)
      line_expected(&parser->scanner, "an instruction below the range's first");
    fact.others.end = last + 1;
    APPEND(parser->arena, &parser->pending.disjoint, fact);
  } while (line_peek(&parser->scanner));
}

static void read_host_order(Parser *parser) {
  parser->pending.host_order_location = line_location(&parser->scanner);
  while (line_peek(&parser->scanner))
    APPEND(parser->arena, &parser->pending.host_order, read_node(parser));
}

static void read_cells(Parser *parser, CellRangeList *ranges) {
  while (line_peek(&parser->scanner)) {
    Operand operand = dag_text_read_register(&parser->pending.reader);
    APPEND(parser->arena, ranges, (CellRange){operand.cell, operand.cell + operand.count});
    line_accept(&parser->scanner, ",");
  }
}

static void read_live_out(Parser *parser) {
  parser->pending.has_live_out = true;
  read_cells(parser, &parser->pending.live_out);
}

static void read_asm_loaded(Parser *parser) { read_cells(parser, &parser->pending.asm_loaded); }

static void read_counted_waits(Parser *parser) {
  parser->pending.has_counted_waits = true;
  while (line_peek(&parser->scanner))
    parser->pending.region.counted_waits |= 1U << line_keyword(&parser->scanner, text_counters);
}

static Pressure read_pressure(Parser *parser) {
  Pressure pressure;
  for (int pool = 0; pool < POOL_COUNT; pool++)
    pressure.in[pool] = (int32_t)line_integer(&parser->scanner, "a number of registers",
                                              -LIMIT_DAG_CELLS, LIMIT_DAG_CELLS);
  return pressure;
}

static void read_live_through(Parser *parser) {
  parser->pending.region.live_through = read_pressure(parser);
}

static void read_occupancy_limit(Parser *parser) {
  parser->pending.region.occupancy_limit = read_pressure(parser);
}

static void read_spill_limit(Parser *parser) {
  parser->pending.region.spill_limit = read_pressure(parser);
}

static const Instruction *read_boundary(Parser *parser) {
  Instruction instruction = dag_text_read_instruction(&parser->pending.reader, NONE);
  return COPY(parser->arena, Instruction, &instruction, 1);
}

static void read_above(Parser *parser) {
  parser->pending.region.boundary_above = read_boundary(parser);
}

static void read_below(Parser *parser) {
  parser->pending.region.boundary_below = read_boundary(parser);
}

static void read_rest(Parser *parser) {
  APPEND(parser->arena, &parser->pending.rest,
         dag_text_read_instruction(&parser->pending.reader, NONE));
}

static void read_directive(Parser *parser) {
  static const struct {
    const char *name;
    void (*read)(Parser *parser);
  } directives[] = {
      {"edge", read_edge},
      {"region", read_region},
      {"function", read_function},
      {"cpu", read_cpu},
      {"loop", read_loop},
      {"launch", read_launch},
      {"staggered", read_staggered},
      {"opcode", read_opcode},
      {"edges_listed", read_edges_listed},
      {"disjoint", read_disjoint},
      {"host_order", read_host_order},
      {"live_out", read_live_out},
      {"asm_loaded", read_asm_loaded},
      {"counted_waits", read_counted_waits},
      {"live_through", read_live_through},
      {"occupancy_limit", read_occupancy_limit},
      {"spill_limit", read_spill_limit},
      {"above", read_above},
      {"below", read_below},
      {"rest", read_rest},
  };
  const char *name = line_word(&parser->scanner);
  for (size_t i = 0; i < COUNT_OF(directives); i++)
    if (strcmp(directives[i].name, name) == 0) {
      directives[i].read(parser);
      return;
    }
  line_expected(&parser->scanner, "a directive such as .region, .cpu, .loop or .edge");
}

static void read_hint(Parser *parser, HintKind kind) {
  LineScanner *scanner = &parser->scanner;
  Hint hint = {.kind = kind,
               .position = parser->pending.instructions.count,
               .location = line_location(scanner)};
  hint.mask = (uint32_t)line_integer(scanner, "an integer", INT32_MIN, UINT32_MAX);
  if (kind == HINT_BARRIER && !hint.mask)
    line_fail(scanner, "sched_barrier 0 ends a region: write .region in its place");
  if (kind == HINT_GROUP) {
    line_require(scanner, ",");
    hint.size = (int32_t)line_integer(scanner, "a size", INT32_MIN, INT32_MAX);
    if (line_accept(scanner, ","))
      hint.sync_id = (int32_t)line_integer(scanner, "a sync id", INT32_MIN, INT32_MAX);
  }
  hint.location = dag_text_read_location(scanner, hint.location);
  if (parser->pending.region.hints.count == LIMIT_GROUPS)
    line_fail(scanner, "the region has more than %d hints", LIMIT_GROUPS);
  APPEND(parser->arena, &parser->pending.region.hints, hint);
}

static void read_labelled_instruction(Parser *parser) {
  LineScanner *scanner = &parser->scanner;
  Pending *pending = &parser->pending;
  uint32_t node = pending->instructions.count;
  if (node == LIMIT_REGION_INSTRUCTIONS)
    line_fail(scanner, "the region has more than %d instructions", LIMIT_REGION_INSTRUCTIONS);
  const char *label = line_word(scanner);
  if (*label && *scanner->at == ':') {
    if (names_find(&pending->labels, label) != NONE)
      line_expected(scanner, "a new label");
    names_set(&pending->labels, label, node);
    scanner->at++;
  } else {
    scanner->at = scanner->token;
  }
  APPEND(parser->arena, &pending->instructions, dag_text_read_instruction(&pending->reader, node));
}

static void read_version(LineScanner *scanner) {
  if (!line_accept(scanner, "iglp-dag"))
    line_expected(scanner, "'iglp-dag 1' as the first line");
  if (strcmp(line_word(scanner), "1") != 0)
    line_expected(scanner, "version 1");
}

static void read_statement(Parser *parser) {
  const Keyword *hint = line_accept_keyword(&parser->scanner, text_hints);
  if (hint)
    read_hint(parser, hint->value);
  else if (line_accept(&parser->scanner, "."))
    read_directive(parser);
  else
    read_labelled_instruction(parser);
}

bool dag_text_read(Arena *arena, const char *source, size_t length, const char *origin,
                   const char *cpu, RegionList *regions, Diagnostics *diagnostics) {
  if (length > LIMIT_FILE_BYTES)
    return diagnose(diagnostics, SEVERITY_ERROR, (Location){.file = origin},
                    "the text has more than %d bytes", LIMIT_FILE_BYTES);
  Parser parser = {arena, {arena, diagnostics, origin, .line = ""}, cpu, regions, {.region = {0}}};
  LineScanner *scanner = &parser.scanner;
  start_region(&parser);
  char *line = arena_string(arena, source, length), *end = line + length;
  line += starts_with(line, "\xEF\xBB\xBF") ? 3 : 0;
  bool has_version = false;
  for (char *line_end; line <= end && !scanner->failed; line = line_end + 1) {
    line_end = line + strcspn(line, "\r\n");
    line_end += starts_with(line_end, "\r\n");
    scanner->line = scanner->at = line;
    scanner->token = line_end;
    if (++scanner->line_number > LIMIT_DAG_FILE_LINES)
      line_fail(scanner, "the file has more than %d lines", LIMIT_DAG_FILE_LINES);
    if (line_end < end && !*line_end)
      line_fail(scanner, "expected text, found a NUL byte");
    *line_end = '\0';
    if (!line_peek(scanner))
      continue;
    if (has_version)
      read_statement(&parser);
    else
      read_version(scanner);
    has_version = true;
    if (line_peek(scanner))
      line_expected(scanner, "the end of the line");
  }
  if (!has_version)
    read_version(scanner);
  if (!scanner->failed && has_content(&parser.pending))
    finish_region(&parser);
  return !scanner->failed;
}
