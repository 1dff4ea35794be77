// Loads in flight. A load's value is in its register at once, but counts as there only when a wait
// has forced it.
#ifndef IGLP_EXECUTE_FLIGHTS_H
#define IGLP_EXECUTE_FLIGHTS_H

#include "execute/state.h"

// Puts an instruction into the queue that counts it, if any does. `in_lds` is for a flat access.
Flight flight_issue(const Execution *execution, Wave *wave, const Action *action, bool in_lds);

static inline bool flight_has_landed(const Progress *progress, Flight flight) {
  return flight.number <= progress->landed[flight.queue];
}

void flights_wait(const Execution *execution, Wave *wave, const Action *action);

// The wait that would have forced it, such as "s_waitcnt vmcnt(2)".
const char *flight_wait_needed(const Execution *execution, const Progress *progress, Flight flight);

// Before an instruction: reports the registers that it uses too early.
void flights_check(Execution *execution, Wave *wave, const Action *action);

// After a load: reports an earlier one that may land later, and notes this one.
void flights_expect(Execution *execution, Wave *wave, const Action *action, Flight flight);

#endif
