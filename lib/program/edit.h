// An edit script: every change to a function, in the form in which a back end gets it.
#ifndef IGLP_PROGRAM_EDIT_H
#define IGLP_PROGRAM_EDIT_H

#include "program/function.h"

// New code for the instructions `first` to `end` - 1, which are of one block. An instruction of it
// with an id is one of those, moved; one with the id NONE is inserted. Those left out are erased.
typedef struct Replacement {
  uint32_t first, end;
  InstructionList code;
} Replacement;

typedef LIST(Replacement) ReplacementList;

// Registers are indices into Function.registers.
typedef struct Rename {
  uint32_t from, into;
} Rename;

// An operand that gets a new VGPR, copied from its register before, or to it after.
typedef struct OperandCopy {
  uint32_t instruction; // its id
  uint32_t operand;
  // An earlier operand that reads the same cells, and whose copy serves this one too; or NONE.
  // Some instructions, such as v_div_scale, must name one register twice.
  uint32_t twin;
  uint32_t lender; // the instruction that has that operand
} OperandCopy;

// Changes to virtual registers.
typedef struct RegisterEdits {
  LIST(Rename) renames;
  IndexList to_agprs;       // matrix instructions that write these take their AGPR form
  LIST(OperandCopy) copies; // in the order of the instructions
} RegisterEdits;

// An instruction that goes to a later block, just above one that stays. Both are ids.
typedef struct Sink {
  uint32_t instruction, above;
} Sink;

// In the order in which they will stand.
typedef LIST(Sink) SinkList;

// A loop of one block, whose last `deferred` instructions above its branches go to its top. Copies
// of the others and of the branches then run before the loop, and copies of these after it.
typedef struct Rotation {
  uint32_t block, deferred;
  Replacement trip; // of all but the branches; its ids are positions in the rotated loop
} Rotation;

// In assembly text, new code for a loop of one block, in place of any replacement there. Each
// instruction with an id is a copy of that one, and may name other registers.
typedef struct Peel {
  uint32_t block;
  // The first runs once, the second for each further trip, and the third after the last. The loop's
  // branch is in none. A loop that is renamed and not rotated has only the second.
  InstructionList head, trip, tail;
} Peel;

// Ids and positions are those of the function before any of the edits.
typedef struct EditScript {
  ReplacementList replacements; // they do not overlap
  RegisterEdits registers;      // made after the replacements
  LIST(Rotation) rotations;     // made after those
  SinkList sinks;               // made last
  LIST(Peel) peels;
  // What a kernel with peels must now declare; both 0 if no more than it did.
  uint32_t vgprs, agprs;
} EditScript;

// An instruction to insert into a compiler's code, which needs no more than its operation.
Instruction edit_new_instruction(Arena *arena, Operation operation, const int64_t *immediates,
                                 uint16_t count);

// The function as the edits would leave it. Its instructions keep their ids.
Function *edit_registers(Arena *arena, const Function *function, const RegisterEdits *edits);
Function *edit_sinks(Arena *arena, const Function *function, SinkList sinks);
// The two new blocks come last, so that no position changes. They belong to no loop.
Function *edit_rotation(Arena *arena, const Function *function, const Rotation *rotation);

#endif
