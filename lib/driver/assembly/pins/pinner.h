// What the steps of pins_cut share.
#ifndef IGLP_DRIVER_ASSEMBLY_PINS_PINNER_H
#define IGLP_DRIVER_ASSEMBLY_PINS_PINNER_H

#include "driver/assembly/linkage.h"
#include "machine/machine.h"

// An instruction near another on some path, and the least distance between the two.
typedef struct Neighbour {
  uint32_t index, distance;
} Neighbour;

typedef LIST(Neighbour) NeighbourList;

typedef struct Pinner {
  Arena *scratch;
  const Machine *machine;
  const Gates *gates;
  Function *function;
  Instruction *instructions;
  const char **reasons; // of the instructions that are pinned for their own sake
  uint32_t *causes;     // of each pinned one: such an instruction, plus 1; or 0
  bool *named;          // in the report, wherever it stands
  bool changed;
  uint32_t *blocks; // of each instruction
  uint32_t *places; // in the list that is being gathered, plus 1
  NeighbourList pending, reached;
} Pinner;

typedef enum Direction { UPWARDS, DOWNWARDS } Direction;

// What a distance counts. A VALU instruction is worth VECTOR_WORTH others, so that a search by
// those ends in code that has none.
typedef enum Ruler { IN_INSTRUCTIONS, IN_WAIT_STATES, IN_VECTOR_INSTRUCTIONS } Ruler;
enum { VECTOR_WORTH = 8 };

Pinner pinner_create(Arena *scratch, const Machine *machine, const Gates *gates,
                     Function *function);

static inline bool pinner_holds(const Pinner *pinner, uint32_t index) {
  return pinner->instructions[index].flags & INSTRUCTION_BOUNDARY;
}

// Pins an instruction for its own sake. The first reason stands.
void pinner_explain(Pinner *pinner, uint32_t index, const char *reason);
// Pins instructions `first` to `end` - 1, as far as there are any. `cause` may be NONE.
void pinner_pin(Pinner *pinner, uint32_t first, uint32_t end, uint32_t cause);
// Pins all that a hazard could reach from the instruction, so that each keeps its distance.
void pinner_pin_reach(Pinner *pinner, uint32_t index, Direction direction, Ruler ruler);

uint32_t pinner_worth(const Instruction *instruction, Ruler ruler);
// Replaces `*found` by the instructions with less than `reach` between them and this one.
void pinner_gather(Pinner *pinner, uint32_t index, Direction direction, Ruler ruler, uint32_t reach,
                   NeighbourList *found);

// The steps.
void pins_find_waits(Pinner *pinner);
void pins_find_nops(Pinner *pinner);
void pins_find_modes(Pinner *pinner);
void pins_find_text(Pinner *pinner, const char *text, const Origin *origins);

#endif
