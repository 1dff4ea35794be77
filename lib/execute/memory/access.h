// Loads, stores, atomics and copies to LDS.
#ifndef IGLP_EXECUTE_MEMORY_ACCESS_H
#define IGLP_EXECUTE_MEMORY_ACCESS_H

#include "execute/state.h"

// For the instruction at the wave's place.
void access_execute(Execution *execution, Wave *wave, Visits *visits);

#endif
