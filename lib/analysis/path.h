// Which way a wave usually takes through a loop, as far as the code shows.
#ifndef IGLP_ANALYSIS_PATH_H
#define IGLP_ANALYSIS_PATH_H

#include "machine/cu/cu.h"

typedef struct UsualTrip {
  Path path;
  IndexList blocks;  // in the order of the trip
  IndexList skipped; // the loop's other blocks
} UsualTrip;

// `loop` is NULL for all the blocks of a function that has none. An inner loop is passed once.
UsualTrip path_usual(Arena *arena, const Function *function, const Loop *loop);

#endif
