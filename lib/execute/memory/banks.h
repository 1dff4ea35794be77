// The phases in which each target serves an LDS access, and the conflicts that they give.
#ifndef IGLP_EXECUTE_MEMORY_BANKS_H
#define IGLP_EXECUTE_MEMORY_BANKS_H

#include "execute/memory/address.h"
#include "machine/machine.h"

typedef struct LdsSite {
  const Instruction *instruction;
  Conflict conflict;
} LdsSite;

typedef LIST(LdsSite) LdsSiteList;

// For a load, a store or an atomic whose space is SPACE_LDS.
Conflict banks_conflict(Architecture architecture, uint32_t wave_size, const Action *action,
                        const Addresses *addresses);

// Adds a further execution of the instruction.
void conflict_add(Conflict *sum, Conflict more);

#endif
