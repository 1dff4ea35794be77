// Loads assembly text and object files.
#ifndef IGLP_LOAD_ASSEMBLY_ASSEMBLY_H
#define IGLP_LOAD_ASSEMBLY_ASSEMBLY_H

#include "program/assembly.h"

// How to read a file.
typedef struct Reading {
  const char *cpu;    // NULL if the input names its processor
  uint32_t wave_size; // 0 for the input's own
  // Instructions that text gives as numbers are decoded, and its branches by a distance followed.
  // That runs LLVM's assembler, which may end the process.
  bool decodes_numbers;
  bool may_be_empty; // for an object
} Reading;

// The one that reads an edited copy of a file as the file was read.
static inline Reading reading_of(const Assembly *assembly) {
  Reading reading = {assembly->target_id, assembly->wave_size, true, false};
  return reading;
}

// These return NULL after an error. `path` names the input in locations, and .include looks beside
// it. `bytes` must outlive the result.
Assembly *assembly_read(Arena *arena, const char *path, const char *bytes, size_t length,
                        Reading reading, Diagnostics *diagnostics);
// The same, for text that a compiler has just made.
Assembly *assembly_load(Arena *arena, const char *path, const char *bytes, size_t length,
                        const char *cpu, Diagnostics *diagnostics);
// The bytes must pass elf_is_for_gpu. An instruction's line is its place in the function, from 1.
Assembly *object_load(Arena *arena, const char *path, const char *bytes, size_t length,
                      Reading reading, Diagnostics *diagnostics);

// The assembled file, with the functions' instructions in their places. This finds the errors that
// only layout shows, such as a branch that is too long, and is then NULL.
const struct Image *assembly_image(Arena *arena, const Assembly *assembly,
                                   Diagnostics *diagnostics);

// Gives LDS accesses their bank conflicts, where those are known, and each instruction its size and
// offset. Where the file does not assemble, those two stay 0.
void assembly_place(Arena *arena, const Assembly *assembly);

// Gives the instructions their sources, where the file has debug information.
void assembly_find_lines(Arena *arena, const Assembly *assembly);

#endif
