// Reads the opcodes, registers and instructions of one region of .dag text.
#ifndef IGLP_DAG_TEXT_INSTRUCTION_H
#define IGLP_DAG_TEXT_INSTRUCTION_H

#include "dag/text/scanner.h"
#include "support/names.h"

typedef struct InstructionReader {
  LineScanner *scanner;
  OpcodeTable *opcodes;
  Names opcode_names, register_names;
  LIST(Operand) registers; // the virtual ones, whole
  uint32_t cell_count;
  WaitEncoding wait_encoding;
  bool saw_named_register;
} InstructionReader;

InstructionReader instruction_reader_start(LineScanner *scanner);

Operand dag_text_read_register(InstructionReader *reader);
// The rest of a line that starts with ".opcode".
void dag_text_read_opcode(InstructionReader *reader);
// The rest of the line. `id` is the instruction's, unless the line gives another.
Instruction dag_text_read_instruction(InstructionReader *reader, uint32_t id);
// `at(FILE, LINE, COLUMN)` if it comes next; else `otherwise`.
Location dag_text_read_location(LineScanner *scanner, Location otherwise);

#endif
