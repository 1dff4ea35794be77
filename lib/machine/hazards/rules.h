// The hazards that the hardware leaves to software, as a table.
#ifndef IGLP_MACHINE_HAZARDS_RULES_H
#define IGLP_MACHINE_HAZARDS_RULES_H

#include "isa/operands.h"
#include "machine/hazards/authority.h"
#include "machine/machine.h"

typedef enum Place {
  PLACE_VGPR,
  PLACE_AGPR,
  PLACE_SGPR,
  PLACE_VCC,
  PLACE_M0,
  PLACE_EXEC,
  PLACE_OTHER,
  PLACE_COUNT
} Place;

// How the consumer's register must lie to the producer's.
typedef enum Relation {
  RELATION_OVERLAP,
  RELATION_SAME,
  RELATION_PARTIAL,
  // The same registers, and two MFMAs that differ in this.
  RELATION_SAME_BUT_PASSES,
  RELATION_SAME_BUT_OPERATION,
  RELATION_SAME_BUT_FORM, // the operation, its scaling or its input formats
  RELATION_TWO_PASSES,    // partial, and the consumer has 2 passes
  RELATION_SAME_OPCODE,   // and overlap
  RELATION_OTHER_OPCODE,
  RELATION_STRADDLE, // overlap, and it also reads a result from after the arming instruction
  RELATION_NONE,     // the consumer's registers do not matter
  RELATION_HARDWARE_REGISTER,
  RELATION_VSKIP, // the producer writes that bit of MODE
  // These have a tracker of their own, and the table only names them.
  RELATION_TRACKED,
  RELATION_TRACKED_MASK,
  RELATION_IN_FLIGHT,
} Relation;

typedef enum Condition { WHEN_ALWAYS, WHEN_XNACK, WHEN_WAVE64, WHEN_TRANS_UNGUARDED } Condition;

// The breaches of a rule that only LLVM minds: no row of AMD's guides has them, and no failure on
// hardware is known.
typedef enum Unbacked {
  UNBACKED_NEVER,
  UNBACKED_ALWAYS,
  UNBACKED_LOAD_RESULT, // the consumer is a load that overwrites the register
  UNBACKED_LANE_MASK,   // it reads the register as a lane mask or a carry
  UNBACKED_UNSHIFTED,   // the producer is packed math, or leaves its result in the lowest bits
  UNBACKED_UNSHUFFLED,  // the producer is a load, or the register is not the one that DPP shuffles
  UNBACKED_ACCESS,      // the consumer is a global access
  UNBACKED_BUFFER_LOAD,
} Unbacked;

typedef struct HazardSide {
  uint32_t actors;
  uint32_t roles; // bit r stands for Role r; 0 for the instruction as a whole
} HazardSide;

enum {
  HAZARD_VARIANTS = 4,
  HAZARD_WINDOW = 20, // the largest distance, but for the next
  HAZARD_UNENDING = 255,
};

typedef struct HazardRule {
  const char *id;
  HazardSide producer, consumer;
  uint32_t places; // of the producer's register: bit p stands for Place p
  Relation relation;
  // What must stand between the two: wait states on CDNA, VALU instructions on the WMMA targets.
  // The variants are an MFMA producer's 2, 4, 8 and 16 passes, or a short and a long WMMA, then
  // likewise SWMMAC.
  uint8_t distance[ARCHITECTURE_COUNT][HAZARD_VARIANTS];
  uint32_t exempt;         // consumers that it leaves out
  uint32_t armed_by;       // it holds only once one of these has come between
  uint32_t cleared_by;     // one of these between the two ends it
  uint32_t cleared_by_two; // as do two of these
  uint32_t cure;           // dependency counters to wait on, in place of padding
  Condition when;
  Unbacked unbacked;
  Authority source; // where hazard_authority would not be right without it
  bool cautious;    // LLVM 22 does without it, and nothing shows that the hardware needs it
} HazardRule;

extern const HazardRule hazard_rules[];
extern const uint32_t hazard_rule_count;

static inline Place hazard_place(const Operand *operand) {
  if (operand->file <= FILE_EITHER)
    return operand->file == FILE_AGPR ? PLACE_AGPR : PLACE_VGPR;
  if (operand->file != FILE_SGPR)
    return PLACE_OTHER;
  if (operand->cell / 2 == CELL_EXEC / 2)
    return PLACE_EXEC;
  if (operand->cell / 2 == CELL_VCC / 2)
    return PLACE_VCC;
  return operand->cell == CELL_M0 ? PLACE_M0 : PLACE_SGPR;
}

// The column of HazardRule.distance that a producer selects.
uint32_t hazard_variant(const Machine *machine, const Opcode *opcode);

bool hazard_rule_applies(const HazardRule *rule, const Machine *machine);

// Whether distances on this machine count VALU instructions, and are filled with v_nop.
bool hazard_counts_vector_instructions(const Machine *machine);

// Whether an MFMA's result hides an earlier one in the same registers from the rules.
bool hazard_results_hide(const Machine *machine);

#endif
