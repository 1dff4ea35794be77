// A symbol of an object file.
#ifndef IGLP_PROGRAM_SYMBOL_H
#define IGLP_PROGRAM_SYMBOL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Symbol {
  const char *name;
  uint32_t section; // NONE if it is undefined or absolute
  uint64_t offset;  // in its section, or else its value
  uint64_t size;
  uint32_t attributes; // type, binding and visibility
  bool is_function, is_global;
} Symbol;

#endif
