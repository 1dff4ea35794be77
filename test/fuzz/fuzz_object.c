// Code objects, the files that hold them, and disassemblies. What is accepted can be checked,
// and its debug information read.
#include "fuzz.h"

#include "analysis/check.h"
#include "load/assembly/assembly.h"
#include "load/code.h"
#include "load/disassembly.h"

#include <string.h>

void fuzz_one(Arena *arena, const char *bytes, size_t size) {
  Diagnostics diagnostics = {.arena = arena};
  bool is_listing = strlen(bytes) == size && disassembly_is(bytes);
  Input input = {"input", is_listing ? INPUT_DISASSEMBLY : INPUT_OBJECT, bytes, size};
  AssemblyList all = code_load(arena, &input, "gfx942", 0, &diagnostics);
  fuzz_require_outcome(all.count, &diagnostics);
  for (uint32_t k = 0; k < all.count; k++) {
    assembly_find_lines(arena, all.items[k]);
    FunctionList functions = all.items[k]->functions;
    bool *selected = memset(NEW(arena, bool, functions.count), true, functions.count);
    check_with_calls(arena, machine_find(all.items[k]->cpu), functions, selected, CHECK_GRADED);
  }
}
