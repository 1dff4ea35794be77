// Small changes to a finished order, most of them where it stalls.
#ifndef IGLP_SCHEDULE_MOVES_POLISH_H
#define IGLP_SCHEDULE_MOVES_POLISH_H

#include "schedule/search.h"

// Spends some of `work` on search_improve, and the rest on moves. It keeps those that do no harm.
// The best order of each stage becomes a finalist.
Candidate search_and_polish(Search *search, const Dag *dag, Candidate start, uint64_t work);

#endif
