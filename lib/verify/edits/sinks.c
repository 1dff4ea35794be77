// Suppose that each cell of a pure instruction has one writer, which runs before its readers on
// every path. A reader then sees the instruction's function of the latest sources, wherever the
// instruction stands. So it is enough to show that for the old code and for the new.
#include "verify/edits/sinks.h"

#include "isa/print.h"
#include "registers/liveness.h"

static const char *object(Arena *arena, const Instruction *instruction, const char *what) {
  return arena_format(arena, "'%s' %s", instruction_describe(arena, instruction), what);
}

static bool is_sunk(const bool *sunk, const Instruction *instruction) {
  return instruction->id != NONE && sunk[instruction->id];
}

static const char *check_writers(Arena *arena, const Function *function, const bool *sunk) {
  const Instruction *all = function->instructions.items;
  uint32_t *writers = NEW(arena, uint32_t, function->cell_count);
  for (uint32_t i = 0; i < function->instructions.count; i++)
    FOR_EACH_CELL (cell, &all[i], OPERAND_WRITE)
      writers[cell]++;
  Liveness liveness = liveness_compute(arena, function);
  const Word *unwritten = liveness_at(arena, &liveness, 0, 0);
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    if (!is_sunk(sunk, &all[i]))
      continue;
    if (!(all[i].flags & INSTRUCTION_PURE))
      return object(arena, &all[i], "depends on more than its sources");
    FOR_EACH_CELL (cell, &all[i], OPERAND_READ | OPERAND_WRITE) {
      if (operand_is_virtual(cell_of) && writers[cell] > 1)
        return object(arena, &all[i], "names a register that has two writers");
      if (operand_is_virtual(cell_of) && bitset_has(unwritten, cell))
        return object(arena, &all[i], "names a register that may be read before it is written");
    }
  }
  return NULL;
}

// A sunk instruction now computes only the lanes that are active at its new place.
static const char *check_lanes(Arena *arena, const Function *edited, const bool *sunk) {
  const Instruction *all = edited->instructions.items;
  uint32_t *written_in = NEW(arena, uint32_t, edited->cell_count); // the run of one EXEC, or 0
  for (int checks = 0; checks < 2; checks++)
    for (uint32_t b = 0, run = 1; b < edited->blocks.count; b++, run++)
      for (uint32_t i = edited->blocks.items[b].first; i < edited->blocks.items[b].end; i++) {
        FOR_EACH_CELL (cell, &all[i], OPERAND_READ)
          if (checks && written_in[cell] &&
              (written_in[cell] != run || cell_of->flags & OPERAND_FIXED))
            return object(arena, &all[i], "may read lanes that are no longer computed");
        FOR_EACH_CELL (cell, &all[i], OPERAND_WRITE) {
          written_in[cell] = is_sunk(sunk, &all[i]) ? run : 0;
          run += cell == CELL_EXEC || cell == CELL_EXEC + 1;
        }
      }
  return NULL;
}

// Lanes may leave a loop on different trips, and an SGPR then holds only the last one's value.
static const char *check_loops(Arena *arena, const Function *function, SinkList sinks) {
  const Instruction *all = function->instructions.items;
  uint32_t *block_of = NEW(arena, uint32_t, function->instructions.count);
  for (uint32_t b = 0; b < function->blocks.count; b++)
    for (uint32_t i = function->blocks.items[b].first; i < function->blocks.items[b].end; i++)
      if (all[i].id != NONE)
        block_of[all[i].id] = b;
  for (const Sink *sink = sinks.items; sink < sinks.items + sinks.count; sink++) {
    uint32_t left = function->blocks.items[block_of[sink->instruction]].loop;
    if (left != NONE && !loop_has_block(&function->loops.items[left], block_of[sink->above]))
      return "an instruction would leave its loop";
  }
  return NULL;
}

const char *verify_sinks(Arena *arena, const Function *function, SinkList sinks) {
  bool *sunk = NEW(arena, bool, function->instructions.count);
  for (uint32_t i = 0; i < sinks.count; i++)
    sunk[sinks.items[i].instruction] = true;
  const Function *edited = edit_sinks(arena, function, sinks);
  if (edited->instructions.count != function->instructions.count)
    return "an instruction is lost or doubled";
  const char *objection = check_writers(arena, function, sunk);
  objection = objection ? objection : check_loops(arena, function, sinks);
  objection = objection ? objection : check_writers(arena, edited, sunk);
  return objection ? objection : check_lanes(arena, edited, sunk);
}
