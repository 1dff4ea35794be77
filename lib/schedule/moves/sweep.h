// Anneals the order of a loop for a lone wave, a window at a time. A move is timed only where it
// is made, so that its cost does not grow with the trip.
#ifndef IGLP_SCHEDULE_MOVES_SWEEP_H
#define IGLP_SCHEDULE_MOVES_SWEEP_H

#include "schedule/search.h"

// Whether the search's region is in a GPU's loop that is long enough for windows.
bool sweep_applies(const Search *search);

// Sweeps the region until the search's work reaches `end`, and returns the best order that it met.
Candidate sweep(Search *search, const Dag *dag, Candidate best, uint64_t end);

#endif
