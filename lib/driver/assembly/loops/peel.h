// Turns a loop of one block, H T, into three blocks: H, a loop T H, and T. That only moves the
// branch, so the same instructions run in the same order.
#ifndef IGLP_DRIVER_ASSEMBLY_LOOPS_PEEL_H
#define IGLP_DRIVER_ASSEMBLY_LOOPS_PEEL_H

#include "driver/assembly/rewriter.h"

typedef struct Peeled {
  Rewriter rewriter; // of the function with those blocks, whose ids are its own
  Span span;         // the new loop without its branch
  uint32_t *origins; // by id: the id in the function that was peeled
  InstructionList head, tail;
  uint32_t cushion; // how many nops keep the tail out of the loop's reach until peel_finish
} Peeled;

// Of the code as it now stands. H is the first `kept` instructions of the block.
Peeled *peel_loop(Arena *arena, const Rewriter *rewriter, uint32_t block, uint32_t kept);

// `trip` is the code that has been installed in the new loop. False if no padding makes the tail
// safe behind it.
bool peel_finish(Peeled *peeled, InstructionList trip, Peel *peel);

#endif
