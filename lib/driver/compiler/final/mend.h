// The waits and nops that a compiler's final code lacks.
#ifndef IGLP_DRIVER_COMPILER_FINAL_MEND_H
#define IGLP_DRIVER_COMPILER_FINAL_MEND_H

#include "machine/observer.h"

// What to put above one instruction.
typedef struct Mend {
  uint32_t id;
  Needs needs;
  // Where it waits for an inline assembly load, and not only for the allocator's copy of that.
  const Instruction *early_reader, *asm_load;
} Mend;

typedef LIST(Mend) MendList;

// Assembles text for the function's processor; NULL if it cannot.
typedef const FunctionList *Assemble(void *context, Arena *arena, const char *text);

// In the order of the instructions. Inline assembly, whose text must have its operands filled in,
// is taken instruction by instruction where it assembles. Nothing is put inside a statement or a
// bundle, so code with these mends may need more.
MendList mend_find(Arena *arena, const Machine *machine, const Function *function,
                   Assemble *assemble, void *context);

#endif
