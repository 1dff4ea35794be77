// LLVM's assembly parser, disassembler and instruction descriptions, which LLVM-C does not expose.
// Pointers that a callback receives are good until it returns.
#ifndef IGLP_BRIDGE_MC_H
#define IGLP_BRIDGE_MC_H

#include "program/symbol.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct McTarget McTarget;

// NULL if LLVM does not know the processor.
McTarget *mc_target_create(const char *triple, const char *cpu, const char *features);
void mc_target_destroy(McTarget *target);
uint32_t mc_opcode_count(const McTarget *target);
uint32_t mc_register_count(const McTarget *target);
const char *mc_register_name(const McTarget *target, uint32_t number);

enum { MC_MOST_OPERANDS = 40 };

typedef struct McOpcode {
  const char *name;
  uint64_t llvm_flags;
  bool loads, stores, branches, ends_flow, calls;
  uint32_t operand_count, result_count;
  int8_t tied_to[MC_MOST_OPERANDS]; // a result, or -1
  const uint16_t *implicit_reads, *implicit_writes;
  uint32_t implicit_read_count, implicit_write_count;
} McOpcode;

McOpcode mc_describe_opcode(const McTarget *target, uint32_t number);

typedef enum McOperandKind {
  MC_REGISTER,
  MC_IMMEDIATE,
  MC_SYMBOL,     // the value is the symbol's number
  MC_EXPRESSION, // has no value before layout
} McOperandKind;

typedef struct McOperand {
  McOperandKind kind;
  int64_t value;
} McOperand;

typedef struct McInstruction {
  uint32_t opcode, operand_count;
  McOperand operands[MC_MOST_OPERANDS];
  const char *text;
  const void *handle;
} McInstruction;

// For each VGPR operand, which two-bit field of s_set_vgpr_msb extends its number.
void mc_find_bank_fields(McTarget *target, const McInstruction *instruction, uint8_t *fields);

// One figure of a kernel's descriptor or metadata, such as ".wavefront_size".
typedef void McKernelFact(void *context, const char *kernel, const char *key, uint64_t value);

typedef struct McMessage {
  bool is_error;
  const char *file, *text;
  uint32_t line, column;
} McMessage;

// What names a symbol. Debug information and .size do not count.
typedef enum McUse {
  MC_USE_OPERAND, // an expression in the next instruction
  MC_USE_DATA,    // or the value of another symbol
  MC_USE_EXPORT,
} McUse;

// Symbols are numbered from 0 as they are met. Lines are those of top-level statements.
typedef struct McListener {
  void *context;
  void (*symbol)(void *context, const char *name, bool temporary);
  void (*label)(void *context, uint32_t symbol, uint32_t line); // in code; no line if expanded
  void (*function)(void *context, uint32_t symbol);
  void (*use)(void *context, uint32_t symbol, McUse use);
  void (*alias)(void *context, uint32_t symbol, uint32_t meaning);
  // Returns false to stop the parser.
  bool (*instruction)(void *context, const McInstruction *instruction, uint32_t line,
                      bool expanded);
  // In code. A number is a constant of .long or its like. Other data has no line if expanded.
  void (*data)(void *context, const char *content, uint32_t line, bool is_number);
  void (*other_section)(void *context); // what follows does not adjoin the code so far
  void (*expanded_directive)(void *context);
  void (*message)(void *context, const McMessage *message);
  void (*included)(void *context, const char *path); // may be NULL
  McKernelFact *kernel_fact;
} McListener;

// Each is for the whole source.
typedef struct McLimits {
  uint64_t repeats, includes, file_bytes, fill_bytes;
  // What expansion may make. Each byte of the files allows `growth` more bytes, and each of their
  // lines `growth` more calls and instructions.
  uint64_t calls, instructions, expanded_bytes, growth;
  uint64_t symbol_terms; // this one is for each symbol
} McLimits;

typedef struct McSource {
  const char *path, *text; // the text ends in a null byte
  size_t length;
  bool has_includes;
  McLimits limits;
} McSource;

void mc_parse(McTarget *target, const McSource *source, const McListener *listener);

typedef struct McExtent {
  uint32_t section, size;
  uint64_t offset;
} McExtent;

// Of the listener, this uses only `message`. If there was no error, `take` gets the object, and
// where each instruction and each number among the code lies in it. Labels that a snippet names and
// lacks are put in a section of their own.
void mc_assemble(McTarget *target, const McSource *source, const McListener *listener,
                 void (*take)(void *context, const char *bytes, size_t size,
                              const McExtent *extents, size_t count));

// The instruction's size, or 0 if the bytes are none. The result is good until the next call.
size_t mc_disassemble(McTarget *target, const uint8_t *bytes, size_t size, McInstruction *result);

typedef struct McRelocation {
  uint32_t section, type;
  uint64_t offset;
  Symbol symbol;
  int64_t addend;
} McRelocation;

typedef struct McSection {
  const char *name;
  const uint8_t *bytes; // NULL if the file holds none, or they are only a table for the linker
  uint64_t size, address, flags, alignment, file_offset;
  bool is_code, is_debug, is_table;
} McSection;

typedef struct McHeader {
  uint32_t flags, abi;
  bool is_linked;
} McHeader;

typedef struct McArgument {
  const char *name, *kind; // "" if the metadata lacks them
  uint64_t offset, size;
} McArgument;

// What the metadata says of a kernel's launch.
typedef struct McKernel {
  const char *name;
  uint64_t required_shape[3]; // of its workgroups; zeros if any will do
  const McArgument *arguments;
  size_t argument_count;
} McKernel;

// Names and bytes point into the object, but for those of a kernel.
typedef struct McObjectListener {
  void *context;
  void (*header)(void *context, const McHeader *header);
  void (*section)(void *context, const McSection *section);
  void (*symbol)(void *context, const Symbol *symbol);
  void (*relocation)(void *context, const McRelocation *relocation);
  void (*error)(void *context, const char *text);
  McKernelFact *kernel_fact;
  void (*kernel)(void *context, const McKernel *kernel);
} McObjectListener;

// LLVM-C's object reader ends the process at a damaged table, so this stands in for it. `bytes`
// must be aligned as an allocation is.
void mc_read_object(const char *bytes, size_t size, const McObjectListener *listener);

// Of any ELF file of 64 bits, the sections that have bytes. False if it is damaged.
bool mc_list_sections(const char *bytes, size_t size,
                      void (*take)(void *context, const char *name, uint64_t offset, uint64_t size),
                      void *context);

// By zstd or zlib. False unless that gives exactly `size` bytes.
bool mc_decompress(bool is_zstd, const char *packed, size_t packed_size, char *plain, size_t size);

// What the flags of a code object's header say.
typedef struct McProcessor {
  const char *name; // NULL if it is none that we know
  bool xnack_off, xnack_on;
} McProcessor;

McProcessor mc_processor(uint32_t flags);

#ifdef __cplusplus
}
#endif

#endif
