// Bank conflicts of LDS accesses. The lanes of a wave are served in phases. In a phase, lanes that
// want different words of one bank take turns.
#ifndef IGLP_EXECUTE_MEMORY_BANKS_H
#define IGLP_EXECUTE_MEMORY_BANKS_H

#include "execute/memory/address.h"
#include "machine/machine.h"

typedef struct Conflict {
  uint32_t degree;        // the most words that one phase wants from one bank; 1 is no conflict
  uint32_t bank;          // where that is
  uint64_t lanes;         // that collide there, one for each word
  uint64_t turns, phases; // their ratio is the factor by which the banks take longer
  bool is_assumed;        // no source gives the phases of this access on this target
} Conflict;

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
