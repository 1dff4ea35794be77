// What wait_state_observer offers beyond the observers' protocol: reasons, and joins of paths.
#ifndef IGLP_MACHINE_HAZARDS_HAZARD_H
#define IGLP_MACHINE_HAZARDS_HAZARD_H

#include "machine/hazards/rules.h"
#include "machine/observer.h"

typedef struct HazardState HazardState;
typedef struct HazardSnapshot HazardSnapshot;

typedef struct Hazard {
  const HazardRule *rule; // NULL for none
  const Instruction *producer;
  uint32_t present, required; // wait states, or VALU instructions
  uint32_t cure;              // dependency counters
  bool cautious;              // as HazardRule.cautious
  bool backed;                // by AMD's guides, or by a failure on hardware
  bool outlasted; // it would be, but the matrix pipe holds up the instructions between for long
                  // enough
} Hazard;

// What an instruction lacks.
typedef struct Hazards {
  Hazard padding;          // the largest shortfall, among the hazards that are not cautious
  Hazard cautious;         // likewise among those that are
  Hazard dependency;       // one that a dependency counter cures; `cure` is for them all
  Hazard usual_dependency; // likewise, without the cautious ones
  Hazard replay;           // rule R8, which only a flow follows
  Hazard backed, backed_dependency; // as `padding` and `dependency`, among those that are backed
} Hazards;

// Of `padding` and `cautious`, the one that lacks more.
static inline Hazard hazards_largest(const Hazards *hazards) {
  Hazard usual = hazards->padding, cautious = hazards->cautious;
  return cautious.required - cautious.present > usual.required - usual.present ? cautious : usual;
}

// Starts on the rules that need the whole function. Until then all of G24 is cautious, and R5 to R8
// are off.
void hazards_follow(HazardState *state, const Function *function);

// Says that XNACK is on, and not merely allowed. Only then is rule G24 backed.
void hazards_assume_xnack(HazardState *state);

// `behind_wait` says that a wait on a memory counter will be put in front of the instruction.
Hazards hazards_find(const HazardState *state, const Instruction *instruction, bool behind_wait);

// The same for a place that is `distance` back: a pair that lies wholly below it is left out, since
// padding there would not part it. Distances are differences of hazards_position.
Hazards hazards_find_across(const HazardState *state, const Instruction *instruction,
                            uint32_t distance);
uint32_t hazards_position(const HazardState *state);

// What cures a hazard; nothing for a zeroed one.
Needs hazard_cure(const HazardState *state, Hazard hazard);

// Tells the state what a wait on memory counters proves complete, before that wait is observed.
void hazards_await(HazardState *state, WaitCounts wait);

// Observes the waits on memory counters and the nops in `needs`.
void hazards_supply(HazardState *state, Needs needs);

// Whether anything that has been observed can still hold up a later instruction.
bool hazards_open(const HazardState *state);

// The dependency counters that a later instruction might have to wait on.
uint32_t hazards_dependencies(const HazardState *state);

const HazardSnapshot *hazards_save(Arena *arena, const HazardState *state);
// Makes the state as strict as the snapshot too, and says whether that changed it.
bool hazards_absorb(HazardState *state, const HazardSnapshot *snapshot);

#endif
