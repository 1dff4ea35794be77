// Waits and nops as instructions.
#ifndef IGLP_ISA_PADDING_H
#define IGLP_ISA_PADDING_H

#include "isa/wait.h"

enum { LONGEST_NOP = 16 };  // wait states
enum { PADDING_BYTES = 4 }; // of any wait or nop

// What must stand in front of an instruction for it to be correct.
typedef struct Needs {
  WaitCounts wait;
  uint8_t wait_states;         // filled with s_nop
  uint8_t vector_gaps;         // filled with v_nop
  uint8_t dependency_counters; // a set of fields to wait on with s_waitcnt_depctr or s_wait_alu
  bool translations;           // s_wait_xcnt 0
} Needs;

// One wait or nop.
typedef struct Padding {
  Operation operation;
  uint32_t immediate;
  WaitCounts wait; // what the immediate says, if it is a wait on memory counters
} Padding;

typedef LIST(Padding) PaddingList;

// The instructions that supply `needs`, in the order in which they must stand.
PaddingList padding_encode(Arena *arena, WaitEncoding encoding, Needs needs);

#endif
