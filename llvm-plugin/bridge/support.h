// What LLVM's support library has and LLVM-C lacks.
#ifndef IGLP_BRIDGE_SUPPORT_H
#define IGLP_BRIDGE_SUPPORT_H

#include "support/arena.h"

// A copy in which U+FFFD stands for whatever is not UTF-8.
const char *bridge_valid_utf8(Arena *arena, const char *text);

// Both are NULL unless the symbol is that of a C++ function.
typedef struct Demangled {
  const char *whole;     // "void a::b<1>(int)"
  const char *qualified; // "a::b<1>"
} Demangled;

Demangled bridge_demangle(Arena *arena, const char *symbol);

// Runs `work`, and returns NULL. If LLVM meets a fatal error in it, or it crashes, returns the
// reason instead. LLVM must not be used after that. This takes over the process's signals.
const char *bridge_survive(Arena *arena, void (*work)(void *context), void *context);

#endif
