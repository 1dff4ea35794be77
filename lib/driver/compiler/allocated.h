// A function after register allocation, where no order can change the number of its registers.
#ifndef IGLP_DRIVER_COMPILER_ALLOCATED_H
#define IGLP_DRIVER_COMPILER_ALLOCATED_H

#include "driver/compiler/phase.h"

// One of its regions.
typedef struct Piece {
  Span span;
  uint32_t held; // the classes that keep their order
  uint32_t loop; // on whose usual trip it lies, or NONE
  const Region *region;
  const uint32_t *order;
} Piece;

typedef struct Allocated {
  Compile *compile;
  Arena *scratch;
  Function *function;
  Surroundings surroundings;
  LIST(Piece) pieces;
  const uint32_t *former_ids; // before the compiler's last scheduler, once that has run; else NULL
} Allocated;

// Reads the host's function. It has no pieces yet.
Allocated allocated_read(Compile *compile);

void allocated_add(Allocated *allocated, const Span *span, uint32_t held);
// Adds the regions that `auto` takes, of at least so many instructions.
void allocated_add_chosen(Allocated *allocated, uint32_t least_count);

// Searches each piece for a better order.
void allocated_refine(Allocated *allocated);

// Whether `auto` has left regions to the compiler's last scheduler that could be quicker.
bool allocated_has_work_left(const Compile *compile);

// Gives the host the pieces' orders, and frees the function.
void allocated_apply(Allocated *allocated, bool pin);

#endif
