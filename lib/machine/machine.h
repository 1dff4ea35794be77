// A machine: one target's tables, with the user's parameters.
#ifndef IGLP_MACHINE_MACHINE_H
#define IGLP_MACHINE_MACHINE_H

#include "program/function.h"
#include "program/pressure.h"

// Selects a column of the hazard and matrix tables.
typedef enum Architecture {
  ARCHITECTURE_GFX908,
  ARCHITECTURE_GFX90A,
  ARCHITECTURE_GFX942,
  ARCHITECTURE_GFX950,
  ARCHITECTURE_GFX11,
  ARCHITECTURE_GFX120,
  ARCHITECTURE_GFX1250,
  ARCHITECTURE_COUNT
} Architecture;

typedef struct RegisterFiles {
  uint32_t vgprs, agprs, sgprs; // that one wave can name
  uint32_t per_simd;   // vector registers that a SIMD's waves share, at the usual wave size
  uint32_t granule;    // in which they are handed out
  uint32_t most_waves; // on one SIMD
  bool unified;        // VGPRs and AGPRs come from the same store
  uint32_t lds_bytes;  // of one CU
} RegisterFiles;

// Plain data: copy one to change a parameter.
typedef struct Machine {
  const char *cpu;
  Architecture architecture;
  WaitEncoding wait_encoding;
  uint32_t wave_size;
  bool xnack; // may be on
  RegisterFiles registers;
  uint32_t slot_clocks; // between two issues of one wave
  uint32_t waves_per_cu;
  uint32_t memory_latency; // clocks
  uint32_t bank_conflicts; // LDS service time, in per cent of the conflict-free time
} Machine;

// NULL if there is no built-in model of that processor.
const Machine *machine_find(const char *cpu);

// Waves on a SIMD, as registers alone allow.
uint32_t machine_occupancy(const Machine *machine, Pressure pressure);
// The most registers that leave room for `waves` on a SIMD.
Pressure machine_register_limit(const Machine *machine, uint32_t waves);
// Waves on a SIMD, as the function's LDS and workgroup size allow.
uint32_t machine_workgroup_occupancy(const Machine *machine, const Function *function);

// Slots for which a matrix instruction holds its pipe.
uint32_t machine_matrix_passes(const Machine *machine, const Instruction *instruction);

#endif
