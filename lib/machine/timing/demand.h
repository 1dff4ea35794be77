// What each opcode asks of a machine's units, worked out once so that the observers only look up.
#ifndef IGLP_MACHINE_TIMING_DEMAND_H
#define IGLP_MACHINE_TIMING_DEMAND_H

#include "isa/operands.h"
#include "machine/gpu.h"
#include "machine/model.h"

// Accesses to one memory path. Only inline assembly makes more than one.
typedef struct PathDemand {
  int32_t count;
  int32_t service; // clocks for each, the other waves' accesses included
  int32_t size;    // of each: entries of the LDS data queue, or the wave's global bytes in flight
} PathDemand;

// The clocks for which one wave's LDS accesses hold each part on their way.
typedef struct LdsStages {
  int32_t port; // on the way in
  int32_t lead; // before they can start in the banks
  int32_t banks, outward;
} LdsStages;

typedef enum Repetition { REPEAT_ONCE, REPEAT_FOR_CELLS, REPEAT_FOR_IMMEDIATE } Repetition;

// Which slots under a matrix instruction are open to an instruction.
typedef enum Shadow { SHADOW_ANY, SHADOW_MEMORY, SHADOW_VECTOR, SHADOW_PACKED } Shadow;

// Times are in clocks, and for inline assembly those of all its statements.
typedef struct Demand {
  int32_t issue;               // for which it holds the wave
  int32_t latency;             // from its issue until it is complete, on an idle machine
  int32_t barrier;             // for which it stands before it issues
  int32_t pipe;                // for which it holds the matrix pipe
  const MatrixFigures *matrix; // NULL unless it holds the pipe
  PathDemand lds, global;
  LdsStages lds_stages;
  uint8_t alu; // ALU_CLASS_COUNT if no ALU executes it
  uint8_t shadow;
  uint8_t repetition;
  uint8_t counters[2]; // that it raises: without a result, and with one
  bool supported;      // false if the target lacks it, or if it runs code that the model cannot see
  bool waits_first;    // for Instruction.wait, before it does anything else
  bool waits_last;     // inline assembly that waits after an access of its own
  bool arrives, awaits; // it tells the workgroup of a barrier; it waits for all to have done so
  bool sets_priority;
} Demand;

// One for each opcode of the table, to be read with demand_of.
const Demand *demands_create(Arena *arena, const Machine *machine, const OpcodeTable *opcodes);

static inline const Demand *demand_of(const Demand *demands, const Instruction *instruction) {
  const Demand *demand = &demands[instruction->opcode->index];
  // The entry before the first is that of a copy to a scalar register.
  if (demand->repetition == REPEAT_FOR_CELLS && instruction->operand_count &&
      instruction_result(instruction)->file > FILE_EITHER)
    return demands - 1;
  return demand;
}

// For the model of a GPU.
static inline const Demand *model_demand(const Model *model, const Instruction *instruction) {
  return demand_of(model_setup(model)->by_opcode, instruction);
}

static inline const GpuFigures *model_figures(const Model *model) {
  return gpu_figures(model_machine(model));
}

// The clocks for which the instruction holds the wave.
static inline int32_t demand_issue(const Demand *demand, const Instruction *instruction) {
  if (demand->repetition == REPEAT_ONCE || !instruction->operand_count)
    return demand->issue;
  if (demand->repetition == REPEAT_FOR_IMMEDIATE)
    return demand->issue * (int32_t)instruction_nop_states(instruction);
  const Operand *to = instruction_result(instruction), *from = instruction_source(instruction, 0);
  bool idle = instruction->operand_count > 1 && from->count && from->cell == to->cell;
  return idle ? 0 : demand->issue * to->count;
}

// The first slot, from that of a matrix instruction, in which others of a Shadow can issue.
static inline int32_t demand_first_slot(const Demand *matrix, Shadow shadow) {
  const uint32_t slots[] = {[SHADOW_MEMORY] = matrix->matrix->memory_from,
                            [SHADOW_VECTOR] = matrix->matrix->vector_from,
                            [SHADOW_PACKED] = matrix->matrix->packed_from};
  return (int32_t)MAXIMUM(slots[shadow], 1);
}

// The counters that the instruction raises, as a set like WaitCounts.counters.
static inline uint32_t demand_counters(const Demand *demand, const Instruction *instruction) {
  if (demand->counters[0] == demand->counters[1])
    return demand->counters[0];
  return demand->counters[instruction_has_result(instruction)];
}

Timing demand_timing(const GpuFigures *gpu, const Demand *demand, const Instruction *instruction);

// The clocks from the issue of an ALU instruction to that of a reader of its result in another
// unit.
static inline int32_t demand_interlock(const InterlockFigures *figures, Kind writer, Kind reader) {
  if (writer == KIND_SCALAR)
    return reader == KIND_GLOBAL ? (int32_t)figures->scalar_to_memory : 0;
  if (reader == KIND_SCALAR)
    return (int32_t)figures->vector_to_scalar;
  return reader == KIND_LDS || reader == KIND_GLOBAL ? (int32_t)figures->vector_to_memory : 0;
}

// How many accesses one wave can have waiting for each path, and its global bytes in flight.
int32_t demand_lds_depth(const GpuFigures *gpu);
int32_t demand_global_depth(const GpuFigures *gpu);
int32_t demand_global_window(const GpuFigures *gpu);

#endif
