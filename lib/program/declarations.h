// Where assembly text says how many vector registers a kernel has: in its descriptor, its
// metadata, and the symbols and comments that LLVM adds. For targets whose AGPRs follow the VGPRs.
#ifndef IGLP_PROGRAM_DECLARATIONS_H
#define IGLP_PROGRAM_DECLARATIONS_H

#include "program/assembly.h"

typedef enum Quantity {
  QUANTITY_VGPRS,
  QUANTITY_AGPRS,
  QUANTITY_TOTAL,
  QUANTITY_FIRST_AGPR,
  // Those two as the descriptor encodes them.
  QUANTITY_TOTAL_CODE,
  QUANTITY_FIRST_AGPR_CODE,
} Quantity;

// A decimal number in the text.
typedef struct Declaration {
  uint32_t begin, end, value;
  Quantity quantity;
} Declaration;

typedef LIST(Declaration) DeclarationList;

// Empty unless the text has them all as plain numbers.
DeclarationList declarations_find(Arena *arena, const Assembly *assembly, const char *kernel);

// Raises the values to what so many registers need.
void declarations_raise(DeclarationList declarations, uint32_t vgprs, uint32_t agprs);

#endif
