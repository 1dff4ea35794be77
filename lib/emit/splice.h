// Writes an assembly file with edits made to its text.
#ifndef IGLP_EMIT_SPLICE_H
#define IGLP_EMIT_SPLICE_H

#include "driver/assembly/reschedule.h"
#include "support/text.h"

// There is a script for each function, which erases only waits and padding. An instruction takes
// along its .loc, and the comments above and beside it. Other lines keep their place in the count
// of instructions.
Text splice_scripts(Arena *arena, const Assembly *assembly, const EditScript *scripts);

// LLVM's assembler, on the text of splice_scripts.
extern const Assembler splicing_assembler;

#endif
