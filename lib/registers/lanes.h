// Which vector registers of final code hold something that will be read, in any lane. A write under
// a mask leaves the other lanes live, so this follows EXEC too.
#ifndef IGLP_REGISTERS_LANES_H
#define IGLP_REGISTERS_LANES_H

#include "program/function.h"
#include "support/bitset.h"

typedef struct Lanes {
  bool *is_whole;  // by block: all the lanes that the wave was launched with are active throughout
  Word **live_out; // by block: cells below CELL_SGPR
} Lanes;

// For waves of 64 lanes. NULL unless it is a kernel whose every use of a register can be seen.
const Lanes *lanes_find(Arena *arena, const Function *function);

#endif
