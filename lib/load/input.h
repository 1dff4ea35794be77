// An input file, read once, and what kind it is.
#ifndef IGLP_LOAD_INPUT_H
#define IGLP_LOAD_INPUT_H

#include "support/diagnostics.h"

typedef enum InputKind {
  INPUT_IR,
  INPUT_BITCODE,
  INPUT_MIR,
  INPUT_DAG,
  INPUT_ASSEMBLY,
  INPUT_OBJECT, // or a file that holds some
  INPUT_TRACE,  // a thread trace: a folder, or one of its files
  INPUT_DISASSEMBLY,
} InputKind;

typedef struct Input {
  const char *name; // for messages: the path, or "<stdin>"
  InputKind kind;
  const char *bytes; // with a NUL after them, and with no byte order mark; NULL for a folder
  size_t size;
} Input;

// The path "-" is standard input. False after an error.
bool input_read(Arena *arena, const char *path, Input *input, Diagnostics *diagnostics);

// Whether the path is a folder, which is then taken to be a thread trace.
bool input_is_folder(const char *path, Input *input);

// `place` points into the input's bytes.
Location input_locate(const Input *input, const char *place);

// Such as "LLVM IR".
const char *input_kind_name(InputKind kind);

#endif
