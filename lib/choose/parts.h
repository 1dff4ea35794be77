// The parts of a compiler's assembly text that belong to each function.
#ifndef IGLP_CHOOSE_PARTS_H
#define IGLP_CHOOSE_PARTS_H

#include "support/names.h"

// Lines of a file, from `first` to before `end`.
typedef struct Lines {
  uint32_t first, end;
} Lines;

// The ranges stand in this order in the file, and do not overlap. Those that it lacks are empty.
typedef struct FunctionParts {
  const char *name;
  Lines body;       // from below its label to its .size
  Lines code;       // the start of the body, without a kernel's descriptor
  Lines descriptor; // between .amdhsa_kernel and its end
  Lines summary;    // the symbols and comments below the body that count its registers
  Lines metadata;   // its entry in the list of kernels
} FunctionParts;

typedef struct Parts {
  Arena *arena;
  StringList lines; // without their line ends
  LIST(FunctionParts) functions;
  Names names;         // of the functions
  const char *target;  // as in "gfx942:xnack-"; "" if it names none
  const char *version; // of the metadata, as its lines spell it
} Parts;

// Takes any text. A function that is not laid out as LLVM does it is left out.
Parts parts_find(Arena *arena, const char *text);

// NULL if there is none of that name.
const FunctionParts *parts_function(const Parts *parts, const char *name);

static inline bool parts_is_kernel(const FunctionParts *function) {
  return function->descriptor.first < function->descriptor.end &&
         function->metadata.first < function->metadata.end;
}

// What follows `word` and the blanks after it, if that is the line's first word; else NULL.
const char *line_after(const char *line, const char *word);

// Likewise, for the first of the lines that starts so. A "- " of YAML is passed over.
const char *parts_value(const Parts *parts, Lines lines, const char *word);

// The length of the symbol or number at `text`; 0 if there is none.
size_t symbol_length(const char *text);

#endif
