// Rotates a draft's loops, where that makes them quicker than any order of their own trip is.
#ifndef IGLP_DRIVER_COMPILER_DRAFT_ROTATE_H
#define IGLP_DRIVER_COMPILER_DRAFT_ROTATE_H

#include "driver/compiler/draft/draft.h"

bool rotate_is_wanted(const Request *request);

// Comes after all other work on the orders. It writes the script for the tasks that it rotates, and
// their results then have `deferred` set.
void rotate_loops(Draft *draft);

// Adds a note for each of them.
void rotate_explain(const Draft *draft);

#endif
