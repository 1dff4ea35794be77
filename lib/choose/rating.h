// How good a function's final code is, by the model of the whole CU.
#ifndef IGLP_CHOOSE_RATING_H
#define IGLP_CHOOSE_RATING_H

#include "machine/machine.h"
#include "program/assembly.h"

// Clocks are a SIMD's time for one wave's trip, so that builds of different occupancy compare.
typedef struct Rating {
  bool has_matrix_loop, has_calls;
  bool is_timed;                 // if not, the clocks, the waves and the errors are unknown
  int32_t clocks, matrix_clocks; // of the hot matrix loop
  int64_t all_clocks;            // of all innermost loops, or of the code if it has none
  uint32_t waves;                // on the CU
  uint32_t occupancy;            // on a SIMD, as far as the launch could use more
  uint32_t errors;               // that `check` finds
  uint32_t scratch_bytes;        // of a kernel, which its metadata gives
} Rating;

Rating rating_untimed(const Function *function);

// One for each function. Those without a matrix loop are timed only in a file that has calls: no
// other file needs to be replaced whole.
Rating *rating_of_functions(Arena *arena, const Machine *machine, const Assembly *assembly);

// NULL if `rating` is in no way worse than `own`; otherwise the way, such as "more scratch".
const char *rating_harm(const Rating *rating, const Rating *own);

bool rating_is_better(const Rating *rating, const Rating *other);

#endif
