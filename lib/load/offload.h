// Finds the code objects in what hipcc makes: host objects, programs, libraries and bundles.
#ifndef IGLP_LOAD_OFFLOAD_H
#define IGLP_LOAD_OFFLOAD_H

#include "support/diagnostics.h"

typedef struct CodeObject {
  const char *bytes; // within the file's own, unless it was compressed
  size_t size;
  const char *target_id; // as its header has it, such as "gfx942:xnack-"; NULL if it is unknown
  bool was_compressed;
} CodeObject;

typedef LIST(CodeObject) CodeObjectList;

// A code object gives itself. Empty after an error.
CodeObjectList offload_unpack(Arena *arena, const char *path, const char *bytes, size_t size,
                              Diagnostics *diagnostics);

#endif
