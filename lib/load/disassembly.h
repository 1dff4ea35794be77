// The listings of `llvm-objdump -d`.
#ifndef IGLP_LOAD_DISASSEMBLY_H
#define IGLP_LOAD_DISASSEMBLY_H

#include "support/diagnostics.h"

// Whether the text starts as such a listing does.
bool disassembly_is(const char *text);

// Assembly text in which each line stands for that line of the listing. Instructions are given by
// their encodings, which mean the same to every version of LLVM. NULL after an error.
const char *disassembly_translate(Arena *arena, const char *path, const char *text,
                                  Diagnostics *diagnostics);

#endif
