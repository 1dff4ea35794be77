// Functions, their blocks and their loops.
#ifndef IGLP_PROGRAM_FUNCTION_H
#define IGLP_PROGRAM_FUNCTION_H

#include "isa/instruction.h"
#include "program/hint.h"
#include "program/pressure.h"

typedef struct Block {
  const char *name;
  uint32_t first, end; // its instructions
  IndexList successors, predecessors;
  uint32_t loop; // the innermost one that holds it, or NONE
  // In final code: data, an alias, an expression or another function names it, so control may come
  // from a place that is not among its predecessors.
  bool address_taken;
} Block;

typedef struct Loop {
  uint32_t header;
  IndexList blocks; // the header, then the others in the order of a trip, inner loops included
  bool innermost;
} Loop;

typedef struct VirtualRegister {
  uint32_t number; // the host's
  uint32_t cell, count;
  RegisterFile file;
} VirtualRegister;

// A place in the file's code whose address an instruction makes: s_getpc_b64 with the additions
// behind it, or a direct call.
typedef struct Reference {
  uint32_t instruction;
  const struct Function *function;
  uint32_t block;
} Reference;

typedef LIST(Reference) ReferenceList;

typedef struct Function {
  const char *name;
  Location location;
  OpcodeTable *opcodes;
  InstructionList instructions;
  HintList hints; // by position
  LIST(Block) blocks;
  LIST(Loop) loops;
  ReferenceList references;        // in final code
  LIST(VirtualRegister) registers; // empty after register allocation
  uint32_t cell_count;             // CELL_FIRST_VIRTUAL at least
  bool is_kernel;                  // in final code: a descriptor or the metadata says so
  // What the kernel declares; 0 where unknown.
  uint32_t wave_size, workgroup_size, lds_bytes, most_waves;
  uint32_t vector_registers, scalar_registers; // AGPRs count where they share the VGPRs' store
  Pressure allocatable; // before register allocation: the registers that it may hand out
} Function;

typedef LIST(Function *) FunctionList;

// For making a function anew from another's facts: leaves it no code, and nothing that points into
// code. What it had is not touched.
void function_clear(Function *function);

// Appends a block like this one, of the instructions that have come since the last block.
void function_end_block(Arena *arena, Function *function, Block block);

// From the blocks' successors, fills in their predecessors and the loops.
void function_find_loops(Arena *arena, Function *function);

// How many of its instructions are not understood, if that is most of them; otherwise 0.
uint32_t function_unread(const Function *function);

bool loop_has_block(const Loop *loop, uint32_t block);

// The innermost loop with the most matrix instructions, or NONE if no loop has any.
uint32_t function_hot_loop(const Function *function);

#endif
