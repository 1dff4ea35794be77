// What the steps that compare two functions share.
#ifndef IGLP_VERIFY_COMPARISON_COMPARISON_H
#define IGLP_VERIFY_COMPARISON_COMPARISON_H

#include "machine/waits/flow.h"
#include "support/bitset.h"
#include "verify/difference.h"

typedef enum Side { SIDE_OLD, SIDE_NEW, SIDE_COUNT } Side;

enum { MOST_DIFFERENCES = 20 };

// How an instruction's bytes depend on the layout. Its text then says little, and the comparison of
// the assembled files answers for it.
typedef enum AddressRole {
  ROLE_RELOCATED = 1 << 0,
  ROLE_ADDS_OFFSET = 1 << 1,  // to the result of s_getpc_b64
  ROLE_MAKES_OFFSET = 1 << 2, // in another register, for one of those
} AddressRole;

typedef struct Distance {
  uint32_t states, vectors; // wait states, and VALU instructions
} Distance;

typedef struct Comparison {
  Arena *arena, *scratch;
  const Machine *machine;
  const Function *functions[SIDE_COUNT];
  uint32_t index;                   // of the new function in its file
  uint32_t *partners[SIDE_COUNT];   // each instruction's index on the other side, or NONE
  const uint8_t *roles[SIDE_COUNT]; // sets of AddressRole
  Distance *sums[SIDE_COUNT];       // of all the instructions above each
  // By block: whether its text has changed, and the least way down, and up, to one whose text has.
  bool *changed;
  Distance *to_change[2];
  Word *replayed; // on gfx1250, the cells that an access reads; else NULL
  Flow flow;      // of the original
  // By old instruction.
  uint8_t *explained; // the counters on which a register needs all of the wait
  bool *is_bulk;      // what it loads can be no flag
  bool may_rename;    // the caller's to set
  bool *is_renamed;   // by old instruction; NULL if none is
  // Where the new function stands for one with rotated loops, the caller sets these three.
  const bool *is_rotated;   // by block
  const Function *rotated;  // that one
  const uint32_t *stand_in; // by its instruction: the new function's, or NONE
  bool ignores_nops;        // the old function is such a stand-in, whose nops mean nothing
  DifferenceList differences;
} Comparison;

// Fills in the partners and the differences.
void comparison_run(Comparison *comparison);

static inline const Instruction *comparison_at(const Comparison *comparison, Side side,
                                               uint32_t index) {
  return &comparison->functions[side]->instructions.items[index];
}

// Such as "'s_barrier' (old.s:12)".
const char *comparison_cite(const Comparison *comparison, Side side, uint32_t index);

// A proved difference, and a failure of the proof. `index` is that of a new instruction.
void comparison_object(Comparison *comparison, uint32_t index, const char *format, ...)
    PRINTF_LIKE(3);
void comparison_doubt(Comparison *comparison, uint32_t index, const char *format, ...)
    PRINTF_LIKE(3);

// The memories that cannot overlap.
typedef enum Memory { MEMORY_LDS, MEMORY_GLOBAL, MEMORY_SCRATCH, MEMORY_COUNT } Memory;

typedef struct Footprint {
  uint8_t reads, writes; // sets of memories
  bool orders;           // it is a barrier, an atomic or the like, and counts as writing them all
} Footprint;

Footprint comparison_footprint(const Instruction *instruction);

// Pairs the instructions, and proves that each pair sees the same registers and memory.
void comparison_check_values(Comparison *comparison);
// These need every instruction to be paired.
void comparison_check_orders(Comparison *comparison);
void comparison_check_unexplained(Comparison *comparison);
void comparison_check_waits(Comparison *comparison);
void comparison_check_padding(Comparison *comparison);

// Fills in the flow, `explained` and `is_bulk`.
void comparison_study_loads(Comparison *comparison);
void comparison_find_replayed(Comparison *comparison);
// Whether it writes a register that a replayed access may read.
bool comparison_spoils_replay(const Comparison *comparison, const Instruction *instruction);

// A place in a block that the same instructions lie above and below on both sides. Only waits and
// padding stand from `first` to `end` - 1.
typedef struct Cut {
  uint32_t block, cause; // the old instruction for whose sake it is there
  uint32_t first[SIDE_COUNT], end[SIDE_COUNT];
  bool parts_any; // it may serve even two instructions that share no register
} Cut;

// Fills in the sums and `to_change`, which the other two need.
void comparison_measure(Comparison *comparison);
Distance comparison_distance(const Comparison *comparison, Side side, uint32_t first, uint32_t end);
void comparison_check_distances(Comparison *comparison, const Cut *cut, bool by_vectors);

#endif
