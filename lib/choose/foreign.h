// Assembly that another version of LLVM has written.
#ifndef IGLP_CHOOSE_FOREIGN_H
#define IGLP_CHOOSE_FOREIGN_H

#include "machine/machine.h"
#include "program/assembly.h"

#define ENCODED_MARK " ; by its encoding:"

// The text, with what an assembler would refuse given as a word, and marked so.
const char *foreign_encode(Arena *arena, const char *text, const Machine *machine);

// As assembly_load. Directives that only other LLVMs have are comments in the result's text, until
// foreign_restore turns them back.
const Assembly *foreign_load(Arena *arena, const char *text, const char *cpu,
                             Diagnostics *diagnostics);
const char *foreign_restore(Arena *arena, const char *text);

#endif
