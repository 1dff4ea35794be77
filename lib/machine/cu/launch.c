#include "machine/cu/launch.h"

#include "machine/gpu.h"
#include "support/text.h"

static bool uses_lds(const Function *function) {
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const Opcode *opcode = function->instructions.items[i].opcode;
    if (opcode->kind == KIND_LDS && opcode_has(opcode, TRAIT_LOADS | TRAIT_STORES))
      return true;
  }
  return false;
}

static Basis choose(uint32_t given, uint32_t declared, uint32_t assumed, uint32_t *value) {
  *value = given ? given : declared ? declared : assumed;
  return given ? BASIS_GIVEN : declared ? BASIS_DECLARED : BASIS_ASSUMED;
}

// Only whole workgroups run.
static void fill_cu(const Machine *machine, const Function *function, Pressure registers,
                    Occupancy *occupancy) {
  const GpuFigures *gpu = gpu_figures(machine);
  const RegisterFiles *files = &gpu->registers;
  uint32_t each = occupancy->launch.workgroup_waves;
  uint32_t most = MINIMUM(files->most_waves * gpu->simds_per_cu, LIMIT_WAVES) / each;
  uint32_t by_registers =
      machine_allocated_occupancy(machine, function, registers) * gpu->simds_per_cu / each;
  uint32_t granules = (occupancy->lds_bytes + files->lds_granule - 1) / files->lds_granule;
  uint32_t by_lds = granules ? files->lds_bytes / files->lds_granule / granules : most;
  most = each > 1 ? MINIMUM(most, files->barriers) : most;
  uint32_t groups = MINIMUM(most, MINIMUM(by_registers, by_lds));
  // LDS goes first: LLVM declares as many registers as the waves that LDS allows can have.
  occupancy->limit = groups == most ? "the CU's size" : groups == by_lds ? "LDS" : "registers";
  occupancy->launch.waves = MAXIMUM(groups, 1) * each;
  occupancy->waves_basis = BASIS_DECLARED;
}

Occupancy launch_find(const Machine *machine, const Function *function, Pressure registers) {
  const GpuFigures *gpu = gpu_figures(machine);
  Occupancy occupancy = {0};
  uint32_t lanes = machine->wave_size;
  occupancy.workgroup_basis = choose(gpu->given.workgroup_size, function->workgroup_size,
                                     gpu->simds_per_cu * lanes, &occupancy.workgroup_size);
  occupancy.lds_bytes = gpu->given.has_lds ? gpu->given.lds_bytes : function->lds_bytes;
  occupancy.lds_basis = gpu->given.has_lds ? BASIS_GIVEN
                        : function->lds_bytes || (function->is_kernel && !uses_lds(function))
                            ? BASIS_DECLARED
                            : BASIS_ASSUMED;
  Launch *launch = &occupancy.launch;
  launch->workgroup_waves = MINIMUM((occupancy.workgroup_size + lanes - 1) / lanes, LIMIT_WAVES);
  // A snippet names a few registers of a kernel that may have any number.
  occupancy.waves_basis =
      choose(gpu->given.waves ? gpu->given.waves : gpu->waves_per_cu, 0,
             MAXIMUM(launch->workgroup_waves,
                     gpu->simds_per_cu / launch->workgroup_waves * launch->workgroup_waves),
             &launch->waves);
  if (occupancy.waves_basis == BASIS_ASSUMED &&
      (function->is_kernel || function->workgroup_size || gpu->given.has_lds))
    fill_cu(machine, function, registers, &occupancy);
  launch->workgroup_waves = MINIMUM(launch->workgroup_waves, launch->waves);
  return occupancy;
}

const char *basis_name(Basis basis) {
  static const char *const names[] = {"assumed", "declared", "given", "traced"};
  return names[basis];
}

const char *launch_describe(Arena *arena, const Occupancy *occupancy) {
  Text text = {.arena = arena};
  uint32_t waves = occupancy->launch.waves;
  text_print(&text, "%u wave%s on the CU", waves, waves == 1 ? "" : "s");
  if (occupancy->limit)
    text_print(&text, ", set by %s", occupancy->limit);
  else
    text_print(&text, " (%s)", basis_name(occupancy->waves_basis));
  text_print(&text, "; workgroups of %u threads (%s)", occupancy->workgroup_size,
             basis_name(occupancy->workgroup_basis));
  if (occupancy->limit && occupancy->lds_basis == BASIS_ASSUMED && occupancy->lds_bytes)
    text_print(&text, "; dynamic LDS, assumed to be the %u bytes that its offsets reach",
               occupancy->lds_bytes);
  else if (occupancy->limit && occupancy->lds_basis == BASIS_ASSUMED)
    text_print(&text, "; dynamic LDS, assumed to set no limit");
  else if (occupancy->limit && occupancy->lds_bytes)
    text_print(&text, "; %u bytes of LDS (%s)", occupancy->lds_bytes,
               basis_name(occupancy->lds_basis));
  return text_string(&text);
}
