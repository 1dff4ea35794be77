// The wait-state observer's state, which its files share.
#ifndef IGLP_MACHINE_HAZARDS_STATE_H
#define IGLP_MACHINE_HAZARDS_STATE_H

#include "machine/hazards/flights.h"
#include "machine/hazards/hazard.h"
#include "machine/hazards/trackers.h"

typedef uint64_t RuleSet;
enum { MOST_RULES = 64 };

// One word cannot hold all of a machine's rules, so those of MFMA producers are numbered apart.
enum { BANK_OTHER, BANK_MFMA, BANK_COUNT };

typedef struct RuleBank {
  RuleSet produced_in[ROLE_COUNT], consumed_in[ROLE_COUNT], at[PLACE_COUNT];
  RuleSet whole_producer, whole_consumer;
  uint32_t count;
  const HazardRule *rules[MOST_RULES];
  uint8_t distance[HAZARD_VARIANTS][MOST_RULES];
} RuleBank;

typedef enum Spacer { SPACER_NONE, SPACER_NOP, SPACER_DEPENDENCY_WAIT } Spacer;

// What has become of a result. All but the last two are an MFMA's.
typedef enum Fate {
  FATE_NONE, // the access is of another kind
  FATE_WHOLE,
  FATE_REMNANT,     // a later MFMA overwrote the rest of it
  FATE_OVERWRITTEN, // by a shorter one; only caution still guards it
  FATE_SUPERSEDED,  // the SALU has overwritten all of a scalar result; only LLVM still guards it
  FATE_STRADDLED,   // rule R3: the cells were written before EXEC was, and `producer` came after
} Fate;

typedef struct OpcodeFacts {
  RuleSet produces, consumes[BANK_COUNT];
  RuleSet arms, clears, half_clears; // no rule of an MFMA producer has these
  uint32_t actors;
  uint32_t operation, form; // of an MFMA, as in MatrixFacts
  FlightFacts flight;
  uint8_t bank;
  uint8_t worth; // as distance; s_nop adds its operand
  uint8_t variant;
  uint8_t spacer;
} OpcodeFacts;

// One register access of an earlier instruction, or with no cells the instruction itself.
typedef struct Exposure {
  RuleSet rules;
  RuleSet marked; // those of the rules for which the instruction that they name has come between
  Word signature;
  const Instruction *producer;
  uint32_t cell;
  uint16_t count;
  uint8_t fate;
  uint8_t variant;
  uint8_t bank;
  uint8_t reach;  // the distance at which the last of the rules lapses
  uint32_t since; // the position that follows the producer
} Exposure;

struct HazardState {
  LIST(Exposure) open; // some may have lapsed, and all have that are before `oldest`
  uint32_t oldest;
  uint32_t position;
  OpcodeFacts *facts;
  Arena *arena;
  const Machine *machine;
  const Function *function; // that is being followed, or NULL
  bool by_vector, followed, xnack_on;
  RuleBank banks[BANK_COUNT];
  RuleSet cured, straddled;                        // of BANK_OTHER
  const HazardRule *replay_rules[2], *scalar_rule; // by caution; NULL where they do not apply
  uint32_t replay_window;
  ReplayRun replay;
  ScalarWrites scalar;
  Flights flights;
};

// Ranges whose signatures share no bit do not overlap. A bit stands for four cells.
static inline Word signature_of(const Operand *operand) {
  if (!operand->count)
    return 0;
  uint32_t first = operand->cell / 4, more = (operand->cell % 4 + operand->count - 1) / 4;
  Word run = ((Word)2 << MINIMUM(more, 63)) - 1;
  return run << first % 64 | run >> (-first % 64);
}

static inline bool exposure_overlaps(const Exposure *exposure, const Operand *operand) {
  return operand->count && operand->cell < exposure->cell + exposure->count &&
         exposure->cell < operand->cell + operand->count;
}

static inline bool has_lapsed(const HazardState *state, const Exposure *exposure) {
  return state->position - exposure->since >= exposure->reach;
}

// Copies the exposures that have not lapsed, and returns their number.
static inline uint32_t gather_open(const HazardState *state, Exposure *into) {
  uint32_t count = 0;
  for (uint32_t i = state->oldest; i < state->open.count; i++)
    if (!has_lapsed(state, &state->open.items[i]))
      into[count++] = state->open.items[i];
  return count;
}

void hazards_peek(const void *opaque, const Instruction *instruction, Cost *cost);

#endif
