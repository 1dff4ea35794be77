// A GPU's figures, and what follows from them alone.
#ifndef IGLP_MACHINE_GPU_H
#define IGLP_MACHINE_GPU_H

#include "isa/matrix.h"
#include "machine/machine.h"

enum { LARGEST_WORKGROUP = 1024 };

typedef struct RegisterFiles {
  uint32_t vgprs, agprs, sgprs; // that one wave can name
  uint32_t per_simd;       // vector registers that a SIMD's waves share, at the usual wave size
  uint32_t granule;        // in which they are handed out
  uint32_t most_waves;     // on one SIMD
  bool unified;            // VGPRs and AGPRs come from the same store
  uint32_t lds_bytes;      // of one CU
  uint32_t lds_granule;    // in which workgroups get it
  uint32_t sgprs_per_simd; // 0 where SGPRs never limit occupancy
  uint32_t reserved_sgprs; // that each wave is charged on top of its own
  uint32_t barriers;       // workgroups of several waves on one CU
} RegisterFiles;

// Slots count from the matrix instruction's own, which is 0.
typedef struct MatrixFigures {
  uint32_t passes;       // slots for which it holds the pipe; 0 if the target lacks the class
  uint32_t vector_from;  // the first slot in which a VALU instruction can issue
  uint32_t packed_from;  // likewise for packed f32 arithmetic and dot products
  uint32_t memory_from;  // likewise for LDS and global accesses
  uint32_t closed_slots; // bit n is set if slot n, though later, is closed to the VALU too
} MatrixFigures;

typedef enum AluClass {
  ALU_SCALAR,
  ALU_VECTOR,
  ALU_PACKED,
  ALU_TRANSCENDENTAL,
  ALU_CONVERSION,
  ALU_MULTIPLY, // 32-bit integers
  ALU_DOUBLE,
  ALU_BRANCH,
  ALU_CLASS_COUNT
} AluClass;

// In clocks.
typedef struct AluFigures {
  uint32_t issue;    // for which it holds the wave
  uint32_t interval; // until the next of its class
  uint32_t latency;  // until its result can be read
} AluFigures;

typedef struct LdsFigures {
  uint32_t bytes_per_clock;           // of the banks, for a whole CU
  uint32_t wide_read_bytes_per_clock; // likewise, for reads of 64 bits a lane and more
  uint32_t port_bytes_per_clock;      // between the LDS and a pair of SIMDs
  uint32_t queue;                     // instructions that a pair of SIMDs can have waiting
  uint32_t data_queue;                // entries of a wave: one an address, one a written dword
  uint32_t latency;                   // clocks, on top of the service time
  uint32_t wide_write_clocks; // for which a 128-bit write holds the port, if longer than its wave
} LdsFigures;

// For a whole CU.
typedef struct GlobalFigures {
  uint32_t bytes_per_clock;
  uint32_t queue; // instructions waiting to be served
  uint32_t bytes_in_flight;
} GlobalFigures;

// In clocks, from the issue of an ALU instruction to that of one that reads its result.
typedef struct InterlockFigures {
  uint32_t vector_to_memory, vector_to_scalar, scalar_to_memory;
} InterlockFigures;

// What the user says of the launch, in place of what the kernel declares; 0 for nothing.
typedef struct GivenLaunch {
  uint32_t waves, workgroup_size, lds_bytes;
  bool has_lds; // which may be 0
} GivenLaunch;

// machine/targets/figures.c describes every figure.
typedef struct GpuFigures {
  // Of a wave and its SIMD.
  uint32_t slot_clocks; // between two issues of one wave
  RegisterFiles registers;
  MatrixFigures matrix[MATRIX_CLASS_COUNT];
  AluFigures alu[ALU_CLASS_COUNT];
  InterlockFigures interlocks;
  uint32_t fetch_bytes; // in a line of the instruction buffer; 0 where crossing one is free
  // Of a CU.
  uint32_t simds_per_cu;
  uint32_t waves_per_cu;                         // 0 for as many as the kernel gets
  uint32_t memory_latency, least_memory_latency; // clocks
  uint32_t bank_conflicts; // LDS service time, in per cent of the conflict-free time
  // In its place, for an access whose conflicts are known: in per cent of the time that those give.
  // With 0 they are ignored. No machine file has this.
  uint32_t known_conflicts;
  uint32_t scalar_memory_latency;
  uint32_t barrier_clocks;  // for which s_barrier holds a wave while the others arrive
  uint32_t barrier_arrival; // the part of that which is waiting for them
  LdsFigures lds;
  GlobalFigures global;
  GivenLaunch given; // by options, and not by a machine file
} GpuFigures;

// This and all below are for a machine that is a GPU.
static inline const GpuFigures *gpu_figures(const Machine *machine) { return machine->figures; }

// Points `*machine` at a copy of itself, and returns the copy's figures for the caller to change.
GpuFigures *gpu_amend(Arena *arena, const Machine **machine);

// A copy of the machine for code of that wave size, 0 being its usual one, and that use of XNACK.
const Machine *machine_adapt(Arena *arena, const Machine *machine, uint32_t wave_size, bool xnack);

// Waves on a SIMD, as registers alone allow.
uint32_t machine_occupancy(const Machine *machine, Pressure pressure);
// The same for final code that names `named`. It gets what it declares, even if that is more.
uint32_t machine_allocated_occupancy(const Machine *machine, const Function *function,
                                     Pressure named);
// The most registers that leave room for `waves` on a SIMD.
Pressure machine_register_limit(const Machine *machine, uint32_t waves);
// Waves on a SIMD, as the function's LDS and workgroup size allow.
uint32_t machine_workgroup_occupancy(const Machine *machine, const Function *function);

// Slots for which a matrix instruction holds its pipe; 0 if the target lacks it. Hazards rest on
// this, so it is the built-in figure whatever a machine file says.
uint32_t machine_matrix_passes(const Machine *machine, const Instruction *instruction);

#endif
