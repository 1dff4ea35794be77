// A kernel as its descriptor and its metadata describe it, and the state in which it starts.
#ifndef IGLP_EXECUTE_KERNEL_H
#define IGLP_EXECUTE_KERNEL_H

#include "execute/state.h"

typedef struct Kernel {
  const Machine *machine;
  Program *program;
  const Routine *routine;
  const uint8_t *descriptor;  // NULL if it has none
  const Signature *signature; // likewise
} Kernel;

Kernel kernel_find(const Machine *machine, Program *program, uint32_t function);

// How many dimensions of a thread's number it is given.
uint32_t kernel_dimensions(const Kernel *kernel);

// Gives the world the kernel's pointers, and what the runtime passes for the world's shape.
void kernel_declare(const Kernel *kernel, World *world);

// A workgroup at the kernel's first instruction.
Execution *kernel_start(Arena *arena, const Kernel *kernel, World *world, bool checks);

// One wave's registers, with its threads' numbers and EXEC. The others hold the same everywhere.
// `vectors` is zeros.
Registers registers_start(Lanes *vectors, const Machine *machine, uint32_t lanes,
                          const uint32_t shape[3], uint32_t wave);

#endif
