// Small changes to a finished order, most of them where it stalls.
#ifndef IGLP_SCHEDULE_POLISH_H
#define IGLP_SCHEDULE_POLISH_H

#include "schedule/search.h"

// search_improve, and then a number of moves in proportion to `rounds`. It keeps those that do no
// harm.
Candidate search_and_polish(Search *search, const Dag *dag, Candidate start, uint32_t rounds);

#endif
