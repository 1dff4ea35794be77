// Reads an object file's bytes into an image.
#ifndef IGLP_LOAD_ASSEMBLY_ELF_H
#define IGLP_LOAD_ASSEMBLY_ELF_H

#include "load/assembly/listing.h"
#include "program/image.h"

typedef struct Elf {
  Image *image;       // with no slots and no functions
  uint32_t wave_size; // 0 if no descriptor says
} Elf;

// Whether the bytes start with the header of a code object.
bool elf_is_for_gpu(const char *bytes, size_t length);

// What that header names, such as "gfx942:xnack-"; NULL if it is no processor that we know.
const char *elf_target_id(Arena *arena, const char *bytes);

// The kernels' figures go to `listing`, if there is one. The image is NULL after an error.
Elf elf_read(Arena *arena, const char *path, const char *bytes, size_t length, Listing *listing,
             Diagnostics *diagnostics);

#endif
