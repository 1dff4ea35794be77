#include "load/trace/decode.h"

#include "load/assembly/source.h"
#include "support/text.h"

#include <ctype.h>

enum { BRANCH_BYTES = 4, MOST_INSTRUCTION_BYTES = 24, MOST_SAMPLES = 2000 };

// One of the different texts that the rows have.
typedef struct Statement {
  const char *text;
  Instruction instruction; // with no opcode if it did not assemble
  const char *error;
  const char *label; // that it branches to
  bool is_direct;    // a branch by `offset` words from the next instruction
  int16_t offset;
  uint32_t size;
} Statement;

typedef struct Assembler {
  Arena *arena, *scratch;
  LIST(Statement) statements; // one a line
  Names by_text;
  StringList symbols;
  Source source;
  uint32_t wave_size;
} Assembler;

static void take_symbol(void *context, const char *name, bool temporary) {
  Assembler *assembler = context;
  (void)temporary;
  APPEND(assembler->scratch, &assembler->symbols,
         arena_string(assembler->scratch, name, strlen(name)));
}

static void ignore_use(void *context, uint32_t symbol, McUse use) {
  (void)context, (void)symbol, (void)use;
}

static void ignore_pair(void *context, uint32_t first, uint32_t second) {
  (void)context, (void)first, (void)second;
}

static void ignore_symbol(void *context, uint32_t symbol) { (void)context, (void)symbol; }

static void ignore_data(void *context, const char *content, uint32_t line, bool is_number) {
  (void)is_number;
  (void)context, (void)content, (void)line;
}

static void ignore_event(void *context) { (void)context; }

static void ignore_fact(void *context, const char *kernel, const char *key, uint64_t value) {
  (void)context, (void)kernel, (void)key, (void)value;
}

static void take_message(void *context, const McMessage *message) {
  Assembler *assembler = context;
  if (message->is_error && message->line - 1 < assembler->statements.count)
    assembler->statements.items[message->line - 1].error =
        arena_string(assembler->scratch, message->text, strlen(message->text));
}

static bool take_instruction(void *context, const McInstruction *from, uint32_t line,
                             bool expanded) {
  Assembler *assembler = context;
  if (expanded || line - 1 >= assembler->statements.count)
    return true;
  Statement *statement = &assembler->statements.items[line - 1];
  statement->instruction = decode_instruction(&assembler->source.decoder, from);
  for (uint32_t i = 0; i < from->operand_count; i++) {
    const McOperand *operand = &from->operands[i];
    if (!opcode_has(statement->instruction.opcode, TRAIT_BRANCH) || operand->kind == MC_REGISTER)
      continue;
    statement->is_direct = operand->kind == MC_IMMEDIATE;
    statement->offset = (int16_t)operand->value;
    if (operand->kind == MC_SYMBOL)
      statement->label = assembler->symbols.items[operand->value];
  }
  return true;
}

static void take_sizes(void *context, const char *bytes, size_t size, const McExtent *extents,
                       size_t count) {
  Assembler *assembler = context;
  (void)bytes, (void)size;
  for (size_t i = 0; count == assembler->statements.count && i < count; i++)
    assembler->statements.items[i].size = extents[i].size;
}

// Returns the index of the statement that has that key.
static uint32_t add_statement(Assembler *assembler, const char *key, const char *text) {
  uint32_t index = names_find(&assembler->by_text, key);
  if (index != NONE)
    return index;
  names_set(&assembler->by_text, key, assembler->statements.count);
  APPEND(assembler->scratch, &assembler->statements, (Statement){.text = text});
  return assembler->statements.count - 1;
}

// Leaves the decoder open if it succeeds.
static bool assemble(Assembler *assembler, const char *path, const char *cpu, uint32_t wave_size,
                     bool with_sizes, Diagnostics *diagnostics) {
  Text text = {.arena = assembler->scratch};
  for (uint32_t i = 0; i < assembler->statements.count; i++) {
    // A comment that is left open would take the rows below with it.
    const char *line = assembler->statements.items[i].text, *comment = strstr(line, "/*");
    for (const char *end; comment && (end = strstr(comment + 2, "*/"));)
      comment = strstr(end + 1, "/*");
    text_append(&text, line, comment ? (size_t)(comment - line) : strlen(line));
    text_append(&text, "\n", 1);
  }
  Assembly assembly = {
      .path = path, .text = text_string(&text), .length = text.length, .wave_size = wave_size};
  if (!source_open(&assembler->source, assembler->arena, assembler->scratch, &assembly, cpu,
                   diagnostics))
    return false;
  assembler->wave_size = assembly.wave_size;
  assembler->symbols.count = 0;
  McListener listener = {.context = assembler,
                         .symbol = take_symbol,
                         .label = ignore_pair,
                         .function = ignore_symbol,
                         .use = ignore_use,
                         .alias = ignore_pair,
                         .instruction = take_instruction,
                         .data = ignore_data,
                         .other_section = ignore_event,
                         .expanded_directive = ignore_event,
                         .message = take_message,
                         .kernel_fact = ignore_fact};
  mc_parse(assembler->source.decoder.target, &assembler->source.for_llvm, &listener);
  if (with_sizes)
    mc_assemble(assembler->source.decoder.target, &assembler->source.for_llvm, &listener,
                take_sizes);
  return true;
}

static Assembler assembler_create(Arena *arena) {
  Arena *scratch = arena_scratch(arena);
  return (Assembler){.arena = arena, .scratch = scratch, .by_text.arena = scratch};
}

// The text without its numbers, which leaves the opcode and the kinds of its operands.
static const char *shape_of(Arena *arena, const char *text) {
  char *shape = arena_string(arena, text, strlen(text)), *to = shape + strcspn(shape, " \t");
  for (const char *from = to; *from; from++)
    if (!isxdigit((unsigned char)*from))
      *to++ = *from;
  *to = '\0';
  return shape;
}

static int judge_sample(const Code *code, const char *cpu, uint32_t wave_size,
                        Assembler *assembler) {
  for (uint32_t i = 0; i < assembler->statements.count; i++)
    assembler->statements.items[i].instruction.opcode = NULL;
  Diagnostics ignored = {.arena = assembler->scratch};
  if (!assemble(assembler, code->file.path, cpu, wave_size, false, &ignored))
    return 0;
  decoder_close(&assembler->source.decoder);
  int suits = 1;
  for (uint32_t i = 0; i < assembler->statements.count; i++) {
    const Statement *statement = &assembler->statements.items[i];
    if (!statement->instruction.opcode)
      return 0;
    suits += strcmp(statement->text, statement->instruction.text) == 0;
  }
  return suits;
}

// Sets the size of the waves too, which the trace does not name: lane masks show it.
static int judge(Arena *arena, const Code *code, const char *cpu, uint32_t *wave_size) {
  Assembler assembler = assembler_create(arena);
  assembler.arena = assembler.scratch;
  for (uint32_t i = 0; i < code->rows.count && assembler.statements.count < MOST_SAMPLES; i++) {
    const Row *row = &code->rows.items[i];
    if (row->hits)
      add_statement(&assembler, shape_of(assembler.scratch, row->text), row->text);
  }
  int suits = judge_sample(code, cpu, *wave_size = 0, &assembler);
  if (!suits && assembler.wave_size == 32) {
    suits = judge_sample(code, cpu, 64, &assembler);
    *wave_size = suits ? 64 : 0;
  }
  arena_destroy(assembler.scratch);
  return suits;
}

int trace_suits(Arena *arena, const Code *code, const char *cpu) {
  uint32_t wave_size;
  return judge(arena, code, cpu, &wave_size);
}

// The first row at that address or after it.
static uint32_t row_from(const Code *code, int64_t object, int64_t address) {
  uint32_t low = 0, high = code->rows.count;
  while (low < high) {
    const Row *row = &code->rows.items[(low + high) / 2];
    if (row->object < object || (row->object == object && row->address < address))
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  }
  return low;
}

static uint32_t find_target(const Code *code, const Row *row, const Statement *statement) {
  if (!opcode_has(statement->instruction.opcode, TRAIT_BRANCH))
    return TARGET_NONE;
  if (statement->label) {
    uint32_t target = names_find(&code->labels, statement->label);
    return target < code->rows.count ? target : TARGET_UNKNOWN;
  }
  if (!statement->is_direct)
    return TARGET_UNKNOWN;
  int64_t address = row->address + BRANCH_BYTES + 4 * (int64_t)statement->offset;
  uint32_t target = row_from(code, row->object, address);
  if (target < code->rows.count && code->rows.items[target].object == row->object &&
      code->rows.items[target].address == address)
    return target;
  return code->has_addresses ? TARGET_NONE : TARGET_UNKNOWN;
}

// From "FILE:LINE". NULL for anything else.
static const Location *parse_source(Arena *arena, const char *text) {
  const char *colon = text ? strrchr(text, ':') : NULL;
  if (!colon || !isdigit((unsigned char)colon[1]))
    return NULL;
  char *end;
  unsigned long line = strtoul(colon + 1, &end, 10);
  if (*end || !line || line > INT32_MAX)
    return NULL;
  Location source = {arena_string(arena, text, (size_t)(colon - text)), (uint32_t)line, 0};
  return COPY(arena, Location, &source, 1);
}

static bool take_statements(Arena *arena, Assembler *assembler, const uint32_t *statement_of,
                            const char *cpu, Decoded *decoded) {
  const Code *code = decoded->code;
  Row *rows = code->rows.items;
  Statement *statements = assembler->statements.items;
  for (uint32_t i = 0; !code->has_addresses && i < code->rows.count; i++)
    rows[i].address = i ? rows[i - 1].address + statements[statement_of[i - 1]].size : 0;
  for (uint32_t i = 0; i < code->rows.count; i++) {
    Statement *statement = &statements[statement_of[i]];
    if (rows[i].hits && (statement->error || !statement->instruction.opcode))
      return code_refuse(code, &rows[i], "expected an instruction of %s, found '%.80s': %s", cpu,
                         rows[i].text, statement->error ? statement->error : "it makes no code");
    Instruction instruction = statement->instruction;
    if (!instruction.opcode)
      instruction = decode_data(&assembler->source.decoder, rows[i].text);
    else
      instruction.operands = COPY(arena, Operand, instruction.operands, instruction.operand_count);
    instruction.id = i;
    instruction.location = code_location(code, &rows[i]);
    instruction.source = parse_source(arena, rows[i].source);
    decoded->function->instructions.items[i] = instruction;
    decoded->targets[i] =
        statement->instruction.opcode ? find_target(code, &rows[i], statement) : TARGET_NONE;
  }
  return true;
}

bool trace_decode(Arena *arena, const Code *code, const char *cpu, Decoded *decoded) {
  uint32_t count = code->rows.count, wave_size;
  judge(arena, code, cpu, &wave_size);
  Assembler assembler = assembler_create(arena);
  // Those that ran go first, since the assembler gives up after many errors.
  uint32_t *statement_of = NEW(assembler.scratch, uint32_t, count);
  for (int ran = 1; ran >= 0; ran--)
    for (uint32_t i = 0; i < count; i++)
      if ((code->rows.items[i].hits > 0) == ran)
        statement_of[i] =
            add_statement(&assembler, code->rows.items[i].text, code->rows.items[i].text);
  bool done = assemble(&assembler, code->file.path, cpu, wave_size,
                       !code->has_addresses && !code->labels.count, code->file.diagnostics);
  if (done) {
    Decoder *decoder = &assembler.source.decoder;
    Function *function = NEW(arena, Function, 1);
    *function = (Function){.location = {.file = code->file.path},
                           .opcodes = decoder->opcodes,
                           .instructions = {NEW(arena, Instruction, count), count, count},
                           .cell_count = CELL_FIRST_VIRTUAL,
                           .is_kernel = true,
                           .wave_size = decoder->wave_size,
                           .workgroup_size = code->workgroup_size};
    *decoded = (Decoded){code, function, NEW(arena, uint32_t, count), decoder->has_banks};
    done = take_statements(arena, &assembler, statement_of, cpu, decoded);
    decoder_close(decoder);
  }
  arena_destroy(assembler.scratch);
  return done;
}

bool trace_is_internal(const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  if (opcode_has(opcode, TRAIT_WAIT | TRAIT_PADDING | TRAIT_BARRIER))
    return true;
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].flags & OPERAND_WRITE)
      return false;
  return (opcode->kind == KIND_SCALAR || opcode->kind == KIND_OTHER) &&
         !opcode_has(opcode, TRAIT_BRANCH | TRAIT_NO_FALL_THROUGH | TRAIT_CALL);
}

bool trace_falls_through(const Decoded *decoded, uint32_t row) {
  const Code *code = decoded->code;
  const Opcode *opcode = decoded->function->instructions.items[row].opcode;
  if (row + 1 == code->rows.count || opcode_has(opcode, TRAIT_NO_FALL_THROUGH))
    return false;
  const Row *at = &code->rows.items[row];
  int64_t most = opcode_has(opcode, TRAIT_BRANCH) ? BRANCH_BYTES : MOST_INSTRUCTION_BYTES;
  return !code->has_addresses ||
         (at[1].object == at->object && at[1].address - at->address <= most);
}
