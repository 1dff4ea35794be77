#include "dag/text/instruction.h"

#include "support/limits.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { WIDEST_REGISTER = 64, LONGEST_OPCODE = 127 };

typedef LIST(Operand) OperandList;

InstructionReader instruction_reader_start(LineScanner *scanner) {
  Arena *arena = scanner->arena;
  return (InstructionReader){
      .scanner = scanner,
      .opcodes = COPY(arena, OpcodeTable, &(OpcodeTable){.arena = arena}, 1),
      .opcode_names = {.arena = arena},
      .register_names = {.arena = arena},
      .cell_count = CELL_FIRST_VIRTUAL,
  };
}

static bool is_number(const char *word) {
  return *word && strlen(word) < 10 && !word[strspn(word, "0123456789")];
}

// "[FIRST:LAST]" or "[INDEX]", if it comes next.
static Operand read_part(LineScanner *scanner, Operand whole) {
  if (!line_accept(scanner, "["))
    return whole;
  int64_t first = line_integer(scanner, "an index", 0, whole.count - 1), last = first;
  if (line_accept(scanner, ":"))
    last = line_integer(scanner, "an index", first, whole.count - 1);
  line_require(scanner, "]");
  whole.cell += (uint32_t)first;
  whole.count = (uint16_t)(last - first + 1);
  return whole;
}

// A file and a width, such as "a16".
static Operand read_type(LineScanner *scanner) {
  const char *word = line_word(scanner);
  size_t letters = strcspn(word, "0123456789");
  const Keyword *file = keyword_by_name(text_files, arena_string(scanner->arena, word, letters));
  unsigned long width = is_number(word + letters) ? strtoul(word + letters, NULL, 10) : 0;
  if (file && width >= 1 && width <= WIDEST_REGISTER)
    return (Operand){.count = (uint16_t)width, .file = (uint8_t)file->value};
  line_expected(scanner, "a register type such as v4, a16, av4 or s2, at most 64 wide");
  return (Operand){.count = 1};
}

static Operand read_virtual_register(InstructionReader *reader) {
  LineScanner *scanner = reader->scanner;
  const char *name = line_word(scanner);
  if (!*name)
    line_expected(scanner, "a register's name");
  bool typed = line_accept(scanner, ":");
  Operand type = typed ? read_type(scanner) : (Operand){.count = 1, .file = FILE_VGPR};
  reader->saw_named_register |= !is_number(name);
  uint32_t index = names_find(&reader->register_names, name);
  if (index == NONE) {
    index = reader->registers.count;
    type.cell = reader->cell_count;
    // Named registers get numbers that no numbered one can have.
    type.value = is_number(name) ? strtol(name, NULL, 10) : 1000000000 + index;
    reader->cell_count += type.count;
    if (reader->cell_count - CELL_FIRST_VIRTUAL > LIMIT_DAG_CELLS)
      line_fail(scanner, "the region has more than %d virtual registers", LIMIT_DAG_CELLS);
    APPEND(scanner->arena, &reader->registers, type);
    names_set(&reader->register_names, name, index);
  }
  Operand whole = reader->registers.items[index];
  if (typed && (whole.count != type.count || whole.file != type.file))
    line_expected(scanner, arena_format(scanner->arena, "%s%u, the type that %%%s first had",
                                        keyword_name(text_files, whole.file), whole.count, name));
  return read_part(scanner, whole);
}

// Takes the next word only if it names one.
static bool accept_physical_register(LineScanner *scanner, Operand *operand) {
  const char *word = line_word(scanner);
  for (const Bank *bank = text_banks; bank->name; bank++) {
    if (!starts_with(word, bank->name))
      continue;
    const char *rest = word + strlen(bank->name);
    *operand = (Operand){.cell = bank->cell, .count = (uint16_t)bank->count};
    if (!*rest && (bank->count <= 2 || *scanner->at == '[')) {
      *operand = read_part(scanner, *operand);
    } else if (is_number(rest) && strtoul(rest, NULL, 10) < bank->count) {
      operand->cell += (uint32_t)strtoul(rest, NULL, 10);
      operand->count = 1;
    } else {
      continue;
    }
    operand->file = (uint8_t)cell_file(operand->cell);
    return true;
  }
  scanner->at = scanner->token;
  return false;
}

static bool accept_register(InstructionReader *reader, Operand *operand) {
  if (!line_accept(reader->scanner, "%"))
    return accept_physical_register(reader->scanner, operand);
  *operand = read_virtual_register(reader);
  return true;
}

Operand dag_text_read_register(InstructionReader *reader) {
  Operand operand;
  if (accept_register(reader, &operand))
    return operand;
  line_expected(reader->scanner, "a register");
  return (Operand){0};
}

// `role` is what a register has if no word in front of it says otherwise.
static bool accept_operand(InstructionReader *reader, uint32_t role, Operand *operand) {
  LineScanner *scanner = reader->scanner;
  const char *start = scanner->at;
  uint32_t flags = 0;
  for (bool more = true; more;) {
    const Keyword *flag = line_accept_keyword(scanner, text_operand_flags);
    const Keyword *other_role = line_accept_keyword(scanner, text_operand_roles);
    flags |= flag ? flag->value : 0;
    role = other_role ? other_role->value : role;
    more = flag || other_role;
  }
  char first = line_peek(scanner);
  if (first == '-' || isdigit((unsigned char)first)) {
    *operand = (Operand){.value = (int64_t)line_bits(scanner), .flags = OPERAND_IMMEDIATE};
  } else if (line_accept(scanner, "?")) {
    *operand = (Operand){0};
  } else if (accept_register(reader, operand)) {
    operand->flags = (uint8_t)role;
  } else {
    scanner->at = start;
    return false;
  }
  operand->flags |= (uint8_t)flags;
  return true;
}

static void read_operands(InstructionReader *reader, uint32_t role, OperandList *operands) {
  LineScanner *scanner = reader->scanner;
  Operand operand;
  for (bool more = accept_operand(reader, role, &operand); more;) {
    if (operands->count == LIMIT_DAG_OPERANDS)
      line_fail(scanner, "the instruction has more than %d operands", LIMIT_DAG_OPERANDS);
    APPEND(scanner->arena, operands, operand);
    more = line_accept(scanner, ",");
    if (more && !accept_operand(reader, role, &operand)) {
      line_expected(scanner, "a register or an integer");
      return;
    }
  }
}

static uint32_t read_traits(LineScanner *scanner) {
  uint32_t traits = 0;
  for (const Keyword *trait; (trait = line_accept_keyword(scanner, text_traits));)
    traits |= trait->value;
  return traits;
}

// As opcode_from_name spells it.
static const char *read_opcode_name(InstructionReader *reader) {
  LineScanner *scanner = reader->scanner;
  char first = line_peek(scanner);
  if (first != '"' && !isalpha((unsigned char)first))
    line_expected(scanner, "an opcode");
  const char *written = line_name(scanner, "an opcode");
  char *name = arena_string(scanner->arena, written, strlen(written));
  if (strlen(name) > LONGEST_OPCODE)
    line_fail(scanner, "the opcode has more than %d characters", LONGEST_OPCODE);
  if (reader->opcode_names.count >= LIMIT_DAG_OPCODES)
    line_fail(scanner, "the region has more than %d opcodes", LIMIT_DAG_OPCODES);
  for (char *c = name; islower((unsigned char)*written) && *c; c++)
    *c = (char)toupper((unsigned char)*c);
  return name;
}

static const Opcode *read_known_opcode(InstructionReader *reader) {
  const char *name = read_opcode_name(reader);
  uint32_t index = names_find(&reader->opcode_names, name);
  if (index == NONE) {
    index = opcode_from_name(reader->opcodes, name, strlen(name))->index;
    names_set(&reader->opcode_names, name, index);
  }
  return reader->opcodes->list.items[index];
}

static const Opcode *read_part_opcode(InstructionReader *reader) {
  const Opcode *part = read_known_opcode(reader);
  if (part->parts.count)
    line_expected(reader->scanner, "an opcode that is no bundle");
  return part;
}

void dag_text_read_opcode(InstructionReader *reader) {
  static const Keyword flags_word[] = {{"flags", 0}, {0}}, parts_word[] = {{"parts", 0}, {0}};
  LineScanner *scanner = reader->scanner;
  const char *name = read_opcode_name(reader);
  uint32_t traits = read_traits(scanner);
  uint64_t flags = 0;
  if (line_accept_keyword(scanner, flags_word)) {
    line_require(scanner, "(");
    flags = line_bits(scanner);
    line_require(scanner, ")");
  }
  Opcode parts = {0};
  if (line_accept_keyword(scanner, parts_word)) {
    line_require(scanner, "(");
    do
      APPEND(scanner->arena, &parts.parts, read_part_opcode(reader));
    while (parts.parts.count < LIMIT_BUNDLE_PARTS && line_accept(scanner, ","));
    line_require(scanner, ")");
  }
  Opcode *opcode = opcode_from_llvm(reader->opcodes, name, flags, traits);
  opcode->parts = parts.parts;
  names_set(&reader->opcode_names, name, opcode->index);
}

static void read_operation(InstructionReader *reader, Instruction *instruction) {
  static const Keyword asm_word[] = {{"asm", 0}, {0}};
  LineScanner *scanner = reader->scanner;
  if (line_accept_keyword(scanner, asm_word)) {
    uint32_t traits = read_traits(scanner);
    if (line_peek(scanner) != '"')
      line_expected(scanner, "the statement in quotes");
    const char *source = line_name(scanner, "");
    instruction->opcode = opcode_from_inline_asm(reader->opcodes, source, traits);
    instruction->wait = wait_from_inline_asm(reader->wait_encoding, source);
    return;
  }
  instruction->opcode = read_known_opcode(reader);
}

Location dag_text_read_location(LineScanner *scanner, Location otherwise) {
  static const Keyword at_word[] = {{"at", 0}, {0}};
  if (!line_accept_keyword(scanner, at_word))
    return otherwise;
  line_require(scanner, "(");
  Location location = {.file = line_name(scanner, "a file's name")};
  line_require(scanner, ",");
  location.line = (uint32_t)line_integer(scanner, "a line", 0, UINT32_MAX);
  line_require(scanner, ",");
  location.column = (uint32_t)line_integer(scanner, "a column", 0, UINT32_MAX);
  line_require(scanner, ")");
  return location;
}

// Counts that are written out replace those that the immediate or the statement gives.
static void read_waits(LineScanner *scanner, Instruction *instruction) {
  static const Keyword no_wait_word[] = {{"no_wait", 0}, {0}};
  WaitCounts wait = {0};
  for (const Keyword *counter; (counter = line_accept_keyword(scanner, text_counters));) {
    line_require(scanner, "(");
    wait_require(&wait, counter->value, (uint32_t)line_integer(scanner, "a count", 0, UINT8_MAX));
    line_require(scanner, ")");
  }
  if (wait.counters || line_accept_keyword(scanner, no_wait_word))
    instruction->wait = wait;
}

static void read_attributes(LineScanner *scanner, Instruction *instruction) {
  enum { ID, TEXT };
  static const Keyword valued[] = {{"id", ID}, {"text", TEXT}, {0}};
  while (line_peek(scanner)) {
    const char *start = scanner->at;
    read_waits(scanner, instruction);
    instruction->location = dag_text_read_location(scanner, instruction->location);
    const Keyword *flag = line_accept_keyword(scanner, text_instruction_flags);
    instruction->flags |= (uint16_t)(flag ? flag->value : 0);
    const Keyword *word = line_accept_keyword(scanner, valued);
    if (word) {
      line_require(scanner, "(");
      if (word->value == ID)
        instruction->id = (uint32_t)line_integer(scanner, "an id", 0, UINT32_MAX);
      else
        instruction->text = line_name(scanner, "text in quotes");
      line_require(scanner, ")");
    } else if (scanner->at == start) {
      line_expected(scanner, "a register, an integer or an attribute");
    }
  }
}

static void decode_wait(const InstructionReader *reader, Instruction *instruction) {
  if (opcode_has(instruction->opcode, TRAIT_INLINE_ASM))
    return;
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].flags & OPERAND_IMMEDIATE &&
        opcode_has(instruction->opcode, TRAIT_WAIT))
      instruction->wait =
          wait_decode(reader->wait_encoding, instruction->opcode, instruction->operands[i].value);
}

Instruction dag_text_read_instruction(InstructionReader *reader, uint32_t id) {
  LineScanner *scanner = reader->scanner;
  line_peek(scanner);
  const char *start = scanner->at;
  Instruction instruction = {.id = id, .location = line_location(scanner)};
  OperandList operands = {0};
  reader->saw_named_register = false;
  if (!isdigit((unsigned char)*start) && *start != '-')
    read_operands(reader, OPERAND_WRITE, &operands);
  if (operands.count)
    line_require(scanner, "=");
  read_operation(reader, &instruction);
  read_operands(reader, OPERAND_READ, &operands);
  instruction.operands = operands.items;
  instruction.operand_count = (uint16_t)operands.count;
  // Reports could not otherwise show the registers' names.
  size_t length = (size_t)(scanner->at - start);
  while (length && isspace((unsigned char)start[length - 1]))
    length--;
  if (reader->saw_named_register)
    instruction.text = arena_string(scanner->arena, start, length);
  decode_wait(reader, &instruction);
  read_attributes(scanner, &instruction);
  return instruction;
}
