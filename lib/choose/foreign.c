#include "choose/foreign.h"

#include "load/assembly/assembly.h"
#include "support/text.h"

// With these, ROCm's LLVM describes registers to its debugger.
#define UNKNOWN_DIRECTIVE "\t.cfi_llvm_"
#define HIDDEN_DIRECTIVE "\t;cfi_llvm_"

const char *foreign_encode(Arena *arena, const char *text, const Machine *machine) {
  Text encoded = {.arena = arena};
  for (size_t length; *text; text += length) {
    length = strcspn(text, "\n");
    length += text[length] != '\0';
    uint32_t word = line_unassemblable_word(text, machine->architecture >= ARCHITECTURE_GFX11);
    if (word)
      text_print(&encoded, "\t.long 0x%x" ENCODED_MARK, word);
    text_append(&encoded, text, length);
  }
  return text_string(&encoded);
}

// The two have the same length.
static const char *replace_all(Arena *arena, const char *text, const char *old, const char *new) {
  char *copy = arena_string(arena, text, strlen(text));
  for (char *at = copy; (at = strstr(at, old));)
    for (const char *c = new; *c; c++)
      *at++ = *c;
  return copy;
}

const Assembly *foreign_load(Arena *arena, const char *text, const char *cpu,
                             Diagnostics *diagnostics) {
  text = replace_all(arena, text, UNKNOWN_DIRECTIVE, HIDDEN_DIRECTIVE);
  return assembly_load(arena, "<assembly>", text, strlen(text), cpu, diagnostics);
}

const char *foreign_restore(Arena *arena, const char *text) {
  return replace_all(arena, text, HIDDEN_DIRECTIVE, UNKNOWN_DIRECTIVE);
}
