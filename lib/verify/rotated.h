// Splits the proof of a rotated loop into two of reordering. Such a loop is three blocks:
//
//   head:  H, and the opposite branch to the tail
//   trip:  any code, and the branch to itself
//   tail:  T, and the branch to the head
//
// If the trip does what T H does, and T has no say in the branch, then the tail's branch is never
// taken, and all that runs is H T, H T and so on: what runs in a loop of one block, H T.
//
// That branch costs a slot once for the whole loop, and has to stay. It alone shows where T ends:
// without it the code below would be of the tail's block, and blocks would not pair off.
#ifndef IGLP_VERIFY_ROTATED_H
#define IGLP_VERIFY_ROTATED_H

#include "program/function.h"

// The two functions' instructions keep the ids that they have in the changed one.
typedef struct Unrotation {
  Function *rolled; // with that one block for each three; NULL if no loop is rotated
  Function *peeled; // with T H for each trip
  // By block of the original.
  bool *is_rotated;
  uint32_t *blocks; // in the changed function; of a rotated loop, the head
  // What keeps the three blocks from being such a loop, and why; or NULL.
  const Instruction *obstacle;
  const char *reason;
} Unrotation;

// `roles` are the changed function's sets of AddressRole.
Unrotation unrotate(Arena *arena, const Function *original, const Function *changed,
                    const uint8_t *roles);

#endif
