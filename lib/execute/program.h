// A file's code and data at the addresses where they run.
#ifndef IGLP_EXECUTE_PROGRAM_H
#define IGLP_EXECUTE_PROGRAM_H

#include "execute/inputs/uses.h"
#include "program/image.h"

// A function, decoded when it is first entered. The arrays are by instruction.
typedef struct Routine {
  const Function *function;
  uint32_t number; // in the image
  Action *actions;
  uint64_t *addresses; // 0 for what is no instruction
  uint64_t *ends;
  uint64_t *targets; // of direct branches and calls; 0 for the others
  const Uses *uses;
} Routine;

typedef struct Place {
  const Routine *routine; // NULL for nowhere
  uint32_t index;
} Place;

typedef struct Program {
  Arena *arena;
  const Image *image;
  ActionDecoder decoder;
  Routine **routines;     // by function
  LIST(uint64_t) offsets; // the global offset table
  uint32_t vgprs, agprs;  // that the routines so far name
} Program;

Program *program_create(Arena *arena, const Image *image, WaitEncoding generation,
                        uint32_t wave_size);

const Routine *program_routine(Program *program, uint32_t number);

// The instruction at the address.
Place program_place(Program *program, uint64_t address);

// Whether the file, as loaded, holds the word at an aligned address, and its value.
bool program_word(const Program *program, uint64_t address, uint32_t *value);

// An address in the file's own data, in a form that does not depend on the size of its code.
uint64_t program_stable_address(const Program *program, uint64_t address);

#endif
