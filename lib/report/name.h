// Functions' names as people read and type them.
#ifndef IGLP_REPORT_NAME_H
#define IGLP_REPORT_NAME_H

#include "support/arena.h"

// A C++ name is demangled, without its parameters. Long template arguments give way to a tag that
// tells the instances apart, as in "ck::kernel_gemm<...>#3fa2". Any other name stays as it is.
const char *name_short(Arena *arena, const char *symbol);

// The same, safe for a terminal.
const char *name_printable(Arena *arena, const char *symbol);

// A message in which each C++ symbol that stands as a word has its short name. What the message
// quotes stays as it is, and so does a word with a dot, which may be a file's name.
const char *names_shortened(Arena *arena, const char *message);

// The different symbols that `typed` may mean. It is the symbol, the short name, the demangled
// name, or failing those the name without its namespaces or template arguments.
StringList names_matching(Arena *arena, StringList symbols, const char *typed);

// Such as "a, b and 3 more". Those that contain `typed` come first.
const char *names_listed(Arena *arena, StringList symbols, const char *typed);

#endif
