// Runs LLVM's assembler on a file's text.
#ifndef IGLP_LOAD_ASSEMBLY_ASSEMBLER_H
#define IGLP_LOAD_ASSEMBLY_ASSEMBLER_H

#include "program/assembly.h"

typedef struct Assembled {
  const char *object; // NULL after an error
  size_t size;
  ExtentList extents; // of each instruction, and each number among the code
} Assembled;

Assembled assembler_run(Arena *arena, const Assembly *assembly, Diagnostics *diagnostics);

#endif
