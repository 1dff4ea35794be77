// What wait_state_observer offers beyond the observers' protocol: reasons, and joins of paths.
#ifndef IGLP_MACHINE_HAZARD_H
#define IGLP_MACHINE_HAZARD_H

#include "machine/hazard_rules.h"
#include "machine/observer.h"

typedef struct HazardState HazardState;
typedef struct HazardSnapshot HazardSnapshot;

typedef struct Hazard {
  const HazardRule *rule; // NULL for none
  const Instruction *producer;
  uint32_t present, required; // wait states, or VALU instructions
  uint32_t cure;              // dependency counters
} Hazard;

// What an instruction lacks.
typedef struct Hazards {
  Hazard padding;    // the largest shortfall, among the rules that are not cautious
  Hazard cautious;   // likewise among those that are
  Hazard dependency; // one that a dependency counter cures; `cure` is for them all
} Hazards;

// `behind_wait` says that a wait on a memory counter will be put in front of the instruction.
Hazards hazards_find(const HazardState *state, const Instruction *instruction, bool behind_wait);

// Whether anything that has been observed can still hold up a later instruction.
bool hazards_open(const HazardState *state);

const HazardSnapshot *hazards_save(Arena *arena, const HazardState *state);
// Makes the state as strict as the snapshot too, and says whether that changed it.
bool hazards_absorb(HazardState *state, const HazardSnapshot *snapshot);

#endif
