// The workgroup's barrier. As on the hardware, a wave that has ended is no longer waited for.
#ifndef IGLP_EXECUTE_BARRIER_H
#define IGLP_EXECUTE_BARRIER_H

#include "execute/state.h"

void barrier_arrive(Wave *wave, const Instruction *instruction);

// Lets the waves go on that wait for a barrier at which all have arrived.
void barrier_release(Execution *execution);

#endif
