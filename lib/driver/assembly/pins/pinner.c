#include "driver/assembly/pins/pinner.h"

#include "isa/operands.h"
#include "machine/hazards/rules.h"

Pinner pinner_create(Arena *scratch, const Machine *machine, const Gates *gates,
                     Function *function) {
  uint32_t count = function->instructions.count;
  Pinner pinner = {scratch,
                   machine,
                   gates,
                   function,
                   function->instructions.items,
                   .reasons = NEW(scratch, const char *, count),
                   .causes = NEW(scratch, uint32_t, count),
                   .named = NEW(scratch, bool, count),
                   .blocks = NEW(scratch, uint32_t, count),
                   .places = NEW(scratch, uint32_t, count)};
  for (uint32_t b = 0; b < function->blocks.count; b++)
    for (uint32_t i = function->blocks.items[b].first; i < function->blocks.items[b].end; i++)
      pinner.blocks[i] = b;
  return pinner;
}

void pinner_pin(Pinner *pinner, uint32_t first, uint32_t end, uint32_t cause) {
  for (uint32_t i = first; i < MINIMUM(end, pinner->function->instructions.count); i++) {
    if (pinner_holds(pinner, i))
      continue;
    pinner->changed = true;
    pinner->causes[i] = cause + 1;
    pinner->instructions[i].flags |= INSTRUCTION_BOUNDARY;
  }
}

void pinner_explain(Pinner *pinner, uint32_t index, const char *reason) {
  if (!pinner->reasons[index])
    pinner->reasons[index] = reason;
  pinner_pin(pinner, index, index + 1, index);
}

uint32_t pinner_worth(const Instruction *instruction, Ruler ruler) {
  Kind kind = instruction->opcode->kind;
  if (ruler == IN_VECTOR_INSTRUCTIONS && kind >= KIND_VECTOR && kind <= KIND_MATRIX)
    return VECTOR_WORTH;
  if (ruler == IN_WAIT_STATES && instruction->opcode->operation == OP_SCALAR_NOP)
    return instruction_nop_states(instruction);
  return kind != KIND_NONE;
}

static void step_from(const Pinner *pinner, Neighbour from, Direction direction,
                      NeighbourList *pending) {
  const Block *blocks = pinner->function->blocks.items, *own = &blocks[pinner->blocks[from.index]];
  bool up = direction == UPWARDS;
  if (from.index != (up ? own->first : own->end - 1)) {
    APPEND(pinner->scratch, pending,
           (Neighbour){up ? from.index - 1 : from.index + 1, from.distance});
    return;
  }
  const IndexList *next = up ? &own->predecessors : &own->successors;
  for (uint32_t i = 0; i < next->count; i++) {
    const Block *block = &blocks[next->items[i]];
    APPEND(pinner->scratch, pending,
           (Neighbour){up ? block->end - 1 : block->first, from.distance});
  }
}

void pinner_gather(Pinner *pinner, uint32_t index, Direction direction, Ruler ruler, uint32_t reach,
                   NeighbourList *found) {
  NeighbourList *pending = &pinner->pending;
  found->count = 0;
  step_from(pinner, (Neighbour){index, 0}, direction, pending);
  while (pending->count) {
    Neighbour next = pending->items[--pending->count];
    uint32_t *place = &pinner->places[next.index];
    if (next.distance >= (*place ? found->items[*place - 1].distance : reach))
      continue;
    if (!*place) {
      APPEND(pinner->scratch, found, next);
      *place = found->count;
    }
    found->items[*place - 1] = next;
    next.distance += pinner_worth(&pinner->instructions[next.index], ruler);
    step_from(pinner, next, direction, pending);
  }
  for (uint32_t i = 0; i < found->count; i++)
    pinner->places[found->items[i].index] = 0;
}

void pinner_pin_reach(Pinner *pinner, uint32_t index, Direction direction, Ruler ruler) {
  NeighbourList *found = &pinner->reached;
  uint32_t reach = HAZARD_WINDOW * (ruler == IN_VECTOR_INSTRUCTIONS ? VECTOR_WORTH : 1);
  pinner_gather(pinner, index, direction, ruler, reach, found);
  for (uint32_t i = 0; i < found->count; i++)
    pinner_pin(pinner, found->items[i].index, found->items[i].index + 1, index);
}
