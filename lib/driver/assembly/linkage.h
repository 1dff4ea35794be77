// What a function's rewriting must know of the rest of its file.
#ifndef IGLP_DRIVER_ASSEMBLY_LINKAGE_H
#define IGLP_DRIVER_ASSEMBLY_LINKAGE_H

#include "program/assembly.h"

typedef struct Linkage {
  const Assembly *assembly;
  bool has_transfers; // some function calls, returns, or goes on in another
  // A branch or an s_getpc_b64 from which text counts bytes that may lie anywhere, or NULL. No
  // function of such a file may change its size.
  const Instruction *counts_bytes;
} Linkage;

Linkage linkage_find(const Assembly *assembly);

// Where control passes between a function and code that its graph does not show.
typedef struct Gates {
  bool *entered, *left; // by block: at its start, and at its end
  bool any;
} Gates;

Gates linkage_gates(Arena *arena, const Linkage *linkage, uint32_t index);

// If the instruction is s_getpc_b64, the last one whose operand counts bytes from it; else NONE.
uint32_t linkage_last_relative(const Function *function, uint32_t index);

#endif
