// Questions about another compiler's object. A process of its own answers each, and may crash.
#ifndef IGLP_CHOOSE_OBJECT_H
#define IGLP_CHOOSE_OBJECT_H

#include "load/input.h"

// False only if the object was read, and has no matrix loop.
bool object_may_have_matrix_loop(Arena *arena, const Input *object);

// Versions of LLVM differ on what some operands mean, such as 16-bit constants. Returns NULL if the
// object holds what LLVM 22 makes of the text; otherwise what differs.
const char *object_difference(Arena *arena, const Input *object, const char *text, const char *cpu);

#endif
