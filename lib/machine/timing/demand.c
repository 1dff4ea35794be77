#include "machine/timing/demand.h"

#include "machine/timing/descriptors.h"

enum { DWORD = 4, WIDEST_ACCESS = 16, PER_CENT = 100 };

// The quick estimate has at most one wave on each SIMD, and runs them in step.
static uint32_t in_step(const GpuFigures *gpu) {
  uint32_t waves = gpu->given.waves ? gpu->given.waves : gpu->waves_per_cu;
  return waves ? MINIMUM(waves, gpu->simds_per_cu) : gpu->simds_per_cu;
}

static uint32_t port_sharers(const GpuFigures *gpu) {
  uint32_t ports = (gpu->simds_per_cu + 1) / 2;
  return (in_step(gpu) + ports - 1) / ports;
}

int32_t demand_lds_depth(const GpuFigures *gpu) {
  return (int32_t)MAXIMUM(1, gpu->lds.queue / port_sharers(gpu));
}

int32_t demand_global_depth(const GpuFigures *gpu) {
  return (int32_t)MAXIMUM(1, gpu->global.queue / in_step(gpu));
}

int32_t demand_global_window(const GpuFigures *gpu) {
  return (int32_t)(gpu->global.bytes_in_flight / in_step(gpu));
}

Timing demand_timing(const GpuFigures *gpu, const Demand *demand, const Instruction *instruction) {
  int32_t issue = demand_issue(demand, instruction);
  Timing timing = {issue, issue, issue - demand->issue + demand->latency, demand->pipe};
  if (demand->matrix)
    timing.occupancy = demand->pipe;
  else if (demand->global.count)
    timing.occupancy = demand->global.count * demand->global.service;
  else if (demand->lds.count)
    timing.occupancy = demand->lds.count * demand->lds.service;
  else if (demand->alu != ALU_CLASS_COUNT)
    timing.occupancy = MAXIMUM(issue, (int32_t)gpu->alu[demand->alu].interval);
  return timing;
}

static AluClass vector_class(const Opcode *opcode) {
  if (opcode->properties & PROPERTY_PACKED_RATE)
    return ALU_PACKED;
  if (opcode->properties & PROPERTY_DOUBLE)
    return ALU_DOUBLE;
  if (opcode->properties & PROPERTY_CONVERSION)
    return ALU_CONVERSION;
  return opcode->properties & PROPERTY_FULL_MULTIPLY ? ALU_MULTIPLY : ALU_VECTOR;
}

static void take_alu(const GpuFigures *gpu, Demand *demand, AluClass class, Shadow shadow) {
  demand->alu = (uint8_t)class;
  demand->shadow = (uint8_t)shadow;
  demand->issue = (int32_t)gpu->alu[class].issue;
  demand->latency = (int32_t)gpu->alu[class].latency;
}

static void take_matrix(const GpuFigures *gpu, Demand *demand, const Opcode *opcode) {
  MatrixClass class = opcode->matrix.group;
  if (class == MATRIX_CLASS_COUNT || !gpu->matrix[class].passes)
    return;
  demand->matrix = &gpu->matrix[class];
  demand->latency = (int32_t)(demand->matrix->passes * gpu->slot_clocks);
  demand->pipe = demand->latency;
}

static uint32_t conflicts_of(const GpuFigures *gpu, const Opcode *opcode) {
  const Conflict *known = gpu->known_conflicts ? opcode->conflict : NULL;
  return known ? (uint32_t)(gpu->known_conflicts * known->turns / known->phases)
               : gpu->bank_conflicts;
}

// Conflicts slow the banks alone; a figure below 100 stands for an LDS that is faster throughout.
static void take_lds(const Machine *machine, Demand *demand, const MemoryDescriptor *access,
                     uint32_t conflicts) {
  const GpuFigures *gpu = gpu_figures(machine);
  const LdsFigures *lds = &gpu->lds;
  uint32_t lane_bytes = MAXIMUM(memory_total_bytes(access), DWORD);
  uint64_t bytes = (uint64_t)lane_bytes * machine->wave_size;
  bool reads = access->access == ACCESS_LDS_READ;
  uint32_t rate =
      reads && access->block_bytes > DWORD ? lds->wide_read_bytes_per_clock : lds->bytes_per_clock;
  uint64_t banks = bytes * in_step(gpu) * conflicts / rate;
  uint64_t transfer = bytes * port_sharers(gpu) / lds->port_bytes_per_clock;
  uint64_t port = transfer * MINIMUM(conflicts, PER_CENT);
  // A write holds its wave until the data has crossed the port.
  if (!reads)
    demand->issue = MAXIMUM(demand->issue, (int32_t)transfer);
  int32_t service = (int32_t)((MAXIMUM(banks, port) + PER_CENT - 1) / PER_CENT);
  demand->lds = (PathDemand){1, service, reads ? 1 : 1 + (int32_t)lane_bytes / DWORD};
  demand->lds_stages = (LdsStages){
      MAXIMUM(demand->issue,
              !reads && lane_bytes >= WIDEST_ACCESS ? (int32_t)lds->wide_write_clocks : 0),
      reads ? 0 : demand->issue, (int32_t)((bytes * conflicts / rate + PER_CENT - 1) / PER_CENT),
      reads ? (int32_t)(bytes * MINIMUM(conflicts, PER_CENT) / PER_CENT / lds->port_bytes_per_clock)
            : 0};
  demand->latency = service + (int32_t)lds->latency;
}

// Anything wider than a dword takes the time of four.
static void take_global(const Machine *machine, Demand *demand, const MemoryDescriptor *access) {
  const GpuFigures *gpu = gpu_figures(machine);
  uint32_t lane_bytes = MAXIMUM(memory_total_bytes(access), DWORD);
  uint32_t served = (lane_bytes > DWORD ? WIDEST_ACCESS : DWORD) * machine->wave_size;
  int32_t service = (int32_t)(served * in_step(gpu) / gpu->global.bytes_per_clock);
  demand->global = (PathDemand){1, service, (int32_t)(lane_bytes * machine->wave_size)};
  demand->latency = MAXIMUM(service, (int32_t)gpu->memory_latency);
}

static void take_memory(const Machine *machine, Demand *demand, const Opcode *opcode) {
  const MemoryDescriptor *access = memory_describe(opcode);
  demand->shadow = SHADOW_MEMORY;
  // A write holds the wave while its data crosses. A read of any width has none to send.
  demand->issue *= access->access == ACCESS_LDS_READ ? 1 : access->issue_slots;
  if (opcode->kind == KIND_LDS)
    take_lds(machine, demand, access, conflicts_of(gpu_figures(machine), opcode));
  else if (demand->counters[0]) // a cache control moves no data
    take_global(machine, demand, access);
}

static void take_control(const GpuFigures *gpu, Demand *demand, const Opcode *opcode) {
  if (opcode_has(opcode, TRAIT_COPY)) {
    take_alu(gpu, demand, ALU_VECTOR, SHADOW_VECTOR);
    demand->repetition = REPEAT_FOR_CELLS;
  } else if (opcode_has(opcode, TRAIT_BRANCH)) {
    take_alu(gpu, demand, ALU_BRANCH, SHADOW_ANY);
  } else if (opcode->operation == OP_BARRIER || opcode->operation == OP_BARRIER_WAIT) {
    int32_t rest = (int32_t)gpu->barrier_clocks - demand->issue;
    demand->barrier = in_step(gpu) > 1 ? MAXIMUM(rest, 0) : 0;
    demand->awaits = true;
    demand->arrives = opcode->operation == OP_BARRIER;
  } else if (opcode->properties & PROPERTY_SIGNAL) {
    demand->arrives = true;
  } else if (opcode->operation == OP_SET_PRIORITY) {
    demand->sets_priority = true;
  } else if (opcode->operation == OP_SCALAR_NOP) {
    demand->repetition = REPEAT_FOR_IMMEDIATE;
  } else if (opcode->operation == OP_DELAY_ALU || opcode->operation == OP_CLAUSE ||
             opcode_has(opcode, TRAIT_INLINE_ASM)) {
    demand->issue = 0; // prefixes to the instructions that follow, and an empty statement
  } else if (opcode->kind == KIND_SCALAR && !opcode_has(opcode, TRAIT_WAIT | TRAIT_PADDING)) {
    take_alu(gpu, demand, ALU_SCALAR, SHADOW_ANY);
  }
}

static Demand statement_demand(const Machine *machine, const Opcode *opcode) {
  const GpuFigures *gpu = gpu_figures(machine);
  Demand demand = {.issue = (int32_t)gpu->slot_clocks,
                   .alu = ALU_CLASS_COUNT,
                   .waits_first = opcode_has(opcode, TRAIT_WAIT | TRAIT_FENCE)};
  for (int result = 0; result < 2; result++)
    demand.counters[result] = (uint8_t)wait_counters_raised(machine->wait_encoding, opcode, result);
  switch (opcode->kind) {
  case KIND_NONE:
    demand.issue = 0;
    break;
  case KIND_VECTOR: {
    AluClass class = vector_class(opcode);
    take_alu(gpu, &demand, class, class == ALU_PACKED ? SHADOW_PACKED : SHADOW_VECTOR);
    break;
  }
  case KIND_TRANSCENDENTAL:
    take_alu(gpu, &demand, ALU_TRANSCENDENTAL, SHADOW_VECTOR);
    break;
  case KIND_MATRIX:
    take_matrix(gpu, &demand, opcode);
    break;
  case KIND_LDS:
  case KIND_GLOBAL:
    take_memory(machine, &demand, opcode);
    break;
  case KIND_SCALAR_MEMORY:
    demand.latency = (int32_t)gpu->scalar_memory_latency;
    break;
  default:
    take_control(gpu, &demand, opcode);
  }
  if (opcode->properties & PROPERTY_TWO_SLOTS)
    demand.issue = MAXIMUM(demand.issue, 2 * (int32_t)gpu->slot_clocks);
  demand.latency = MAXIMUM(demand.latency, demand.issue);
  demand.supported = !opcode_has(opcode, TRAIT_CALL | TRAIT_UNMODELLED) &&
                     (opcode->kind != KIND_MATRIX || demand.matrix) &&
                     (!opcode_has(opcode, TRAIT_ACCUMULATOR_MOVE) || gpu->registers.agprs);
  return demand;
}

static void add_path(PathDemand *path, PathDemand more) {
  int32_t count = path->count + more.count;
  if (more.count)
    *path = (PathDemand){count, (path->service * path->count + more.service) / count,
                         (path->size * path->count + more.size) / count};
}

// The statements run back to back, and what they need is asked for before the first.
static Demand inline_assembly_demand(const Machine *machine, const Opcode *opcode) {
  Demand whole = statement_demand(machine, opcode_principal(opcode));
  whole = (Demand){.alu = whole.alu, .shadow = whole.shadow, .supported = true};
  for (uint32_t i = 0; i < opcode->parts.count; i++) {
    Demand part = statement_demand(machine, opcode->parts.items[i]);
    if (part.matrix) {
      whole.issue = MAXIMUM(whole.issue, whole.pipe);
      whole.matrix = part.matrix;
    }
    whole.latency = MAXIMUM(whole.latency, whole.issue + part.latency);
    whole.issue += part.issue;
    whole.barrier += part.barrier;
    whole.pipe += part.pipe;
    whole.supported &= part.supported;
    whole.arrives |= part.arrives;
    whole.awaits |= part.awaits;
    whole.lds_stages.port += part.lds_stages.port;
    whole.lds_stages.banks += part.lds_stages.banks;
    whole.lds_stages.outward += part.lds_stages.outward;
    add_path(&whole.lds, part.lds);
    add_path(&whole.global, part.global);
    *(whole.counters[0] ? &whole.waits_last : &whole.waits_first) |= part.waits_first;
    whole.counters[0] |= part.counters[0];
    whole.counters[1] |= part.counters[1];
  }
  return whole;
}

const Demand *demands_create(Arena *arena, const Machine *machine, const OpcodeTable *opcodes) {
  const GpuFigures *gpu = gpu_figures(machine);
  Demand *demands = NEW(arena, Demand, opcodes->list.count + 1);
  take_alu(gpu, demands, ALU_SCALAR, SHADOW_ANY);
  demands->supported = true;
  demands++->repetition = REPEAT_FOR_CELLS;
  for (uint32_t i = 0; i < opcodes->list.count; i++) {
    const Opcode *opcode = opcodes->list.items[i];
    demands[i] = opcode->parts.count ? inline_assembly_demand(machine, opcode)
                                     : statement_demand(machine, opcode);
  }
  return demands;
}
