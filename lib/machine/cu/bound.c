#include "machine/cu/bound.h"

#include "machine/cu/work.h"

const Machine *cu_at_best(Arena *arena, const Machine *machine) {
  machine = cu_lone_wave(arena, machine);
  GpuFigures *gpu = gpu_amend(arena, &machine);
  gpu->memory_latency = MINIMUM(gpu->memory_latency, gpu->least_memory_latency);
  // Its two ways carry reads and writes at the same time, so the port is no single server.
  gpu->lds.port_bytes_per_clock = UINT32_MAX;
  return machine;
}

Bound cu_work(Arena *arena, const Machine *machine, const OpcodeTable *opcodes, const Path *path,
              Launch launch) {
  Arena *scratch = arena_scratch(arena);
  const Machine *lone = cu_lone_wave(scratch, machine);
  Bound work =
      cu_busiest_unit(gpu_figures(lone), demands_create(scratch, lone, opcodes), path, launch);
  arena_destroy(scratch);
  return work;
}

Bound cu_bound(Arena *arena, const Machine *machine, const OpcodeTable *opcodes, const Path *path,
               Launch launch, Bound alone) {
  // In other code than a loop, a unit may still be at work when the waves have ended.
  if (!path->loop)
    return alone;
  Bound shared = cu_work(arena, machine, opcodes, path, launch);
  return shared.clocks > alone.clocks ? shared : alone;
}
