// The built-in machines. figures.c says what each figure means and where it comes from.
#include "machine/gpu.h"
#include "machine/gpu_kind.h"

#include <string.h>

// clang-format off

#define FIGURES(...) .kind = &gpu_kind, \
                     .figures = &(const GpuFigures){.known_conflicts = 100, __VA_ARGS__}

// Rows of `matrix` are {passes, vector_from, packed_from, memory_from, closed_slots}.
// Rows of `alu` are {issue, interval, latency}.

#define CDNA(name, column, ...)                                                                    \
  {.cpu = (name), .architecture = (column), .wait_encoding = WAITS_GFX9, .wave_size = 64,          \
   .xnack = true,                                                                                  \
   FIGURES(.slot_clocks = 4, .simds_per_cu = 4,                    .memory_latency = 650,          \
           .bank_conflicts = 100, .scalar_memory_latency = 64, .barrier_clocks = 48,               \
           .barrier_arrival = 40, .least_memory_latency = 200, .fetch_bytes = 32,                  \
           .interlocks = {12, 20, 8}, .global = {64, 12, 32768}, __VA_ARGS__)}

#define CDNA_REGISTERS(store, unit, waves, is_unified, lds)                                        \
  .registers = {.vgprs = 256, .agprs = 256, .sgprs = 102, .per_simd = (store), .granule = (unit),  \
                .most_waves = (waves), .unified = (is_unified), .lds_bytes = (lds) * 1024,         \
                .sgprs_per_simd = 800, .reserved_sgprs = 6, .barriers = 16,                        \
                .lds_granule = (lds) > 64 ? 1280 : 512}

#define CDNA_ALU(trans, multiply, wide)                                                            \
  .alu = {[ALU_SCALAR] = {4, 4, 4}, [ALU_VECTOR] = {4, 4, 4}, [ALU_PACKED] = {4, 4, 4},            \
          [ALU_TRANSCENDENTAL] = {trans, trans, trans}, [ALU_CONVERSION] = {4, 4, 4},              \
          [ALU_MULTIPLY] = {multiply, multiply, multiply}, [ALU_DOUBLE] = {wide, wide, wide},      \
          [ALU_BRANCH] = {16, 16, 16}}

#define MATRIX_CDNA1(valu)                                                                         \
  [MATRIX_BLOCKS_4X4] = {2, valu, valu, 1, 0},    [MATRIX_F32_4X4] = {2, valu, valu, 1, 0},        \
  [MATRIX_BLOCKS_16X16] = {8, valu, valu, 1, 0},  [MATRIX_F32_16X16] = {8, valu, valu, 1, 0},      \
  [MATRIX_BLOCKS_32X32] = {16, valu, valu, 1, 0}, [MATRIX_F32_32X32] = {16, valu, valu, 1, 0},     \
  [MATRIX_DENSE_16X16] = {8, valu, valu, 1, 0},   [MATRIX_DENSE_32X32] = {16, valu, valu, 1, 0}

#define MATRIX_CDNA3                                                                               \
  [MATRIX_BLOCKS_4X4] = {2, 1, 4, 1, 0},     [MATRIX_F32_4X4] = {2, 4, 4, 1, 0},                   \
  [MATRIX_BLOCKS_16X16] = {8, 1, 10, 1, 0},  [MATRIX_F32_16X16] = {8, 10, 10, 1, 0},               \
  [MATRIX_BLOCKS_32X32] = {16, 1, 18, 1, 0}, [MATRIX_F32_32X32] = {16, 18, 18, 1, 0},              \
  [MATRIX_DENSE_16X16] = {4, 1, 6, 1, 0},    [MATRIX_DENSE_32X32] = {8, 1, 10, 1, 0},              \
  [MATRIX_SPARSE_16X16] = {4, 2, 6, 1, 0},   [MATRIX_SPARSE_32X32] = {8, 2, 10, 1, 0},             \
  [MATRIX_F64_4X4] = {4, 6, 6, 1, 0}

#define RDNA(store, addressable, lds_kib, groups, trans_latency)                                   \
  .slot_clocks = 1, .simds_per_cu = 4,                                                             \
  .memory_latency = 320, .bank_conflicts = 100, .scalar_memory_latency = 20, .barrier_clocks = 32, \
  .barrier_arrival = 24, .least_memory_latency = 100,                                              \
  .registers = {.vgprs = (addressable), .sgprs = 106, .per_simd = (store),                         \
                .granule = (store) / 64, .most_waves = 16, .lds_bytes = (lds_kib) * 1024,          \
                .barriers = (groups), .lds_granule = (lds_kib) > 128 ? 2048 : 512},                \
  .alu = {[ALU_SCALAR] = {1, 1, 2}, [ALU_VECTOR] = {1, 1, 5}, [ALU_PACKED] = {1, 1, 5},            \
          [ALU_TRANSCENDENTAL] = {1, 4, trans_latency}, [ALU_CONVERSION] = {1, 1, 5},              \
          [ALU_MULTIPLY] = {4, 4, 8}, [ALU_DOUBLE] = {1, 32, 38}, [ALU_BRANCH] = {16, 16, 16}},    \
  .lds = {256, 256, 128, 16, 16, 40, 0}, .global = {128, 24, 65536}

#define GFX11(name, store)                                                                         \
  {.cpu = (name), .architecture = ARCHITECTURE_GFX11, .wait_encoding = WAITS_GFX11,                \
   .wave_size = 32,                                                                                \
   FIGURES(RDNA(store, 256, 128, 32, 10),                                                          \
   .matrix = {[MATRIX_WMMA_F16] = {32, 32, 32, 1, 0}, [MATRIX_WMMA_IU8] = {32, 32, 32, 1, 0},      \
              [MATRIX_WMMA_IU4] = {16, 16, 16, 1, 0}})}

#define GFX120(name)                                                                               \
  {.cpu = (name), .architecture = ARCHITECTURE_GFX120, .wait_encoding = WAITS_GFX12,               \
   .wave_size = 32,                                                                                \
   FIGURES(RDNA(1536, 256, 128, 32, 9),                                                            \
   .matrix = {[MATRIX_WMMA_F16] = {16, 16, 16, 1, 0}, [MATRIX_WMMA_FP8] = {8, 8, 8, 1, 0},         \
              [MATRIX_WMMA_IU8] = {8, 8, 8, 1, 0},    [MATRIX_WMMA_IU4] = {8, 8, 8, 1, 0}})}

static const Machine machines[] = {
  CDNA("gfx908", ARCHITECTURE_GFX908,
   CDNA_REGISTERS(256, 4, 10, false, 64), CDNA_ALU(16, 16, 32),
   .lds = {128, 128, 64, 8, 16, 40, 26},
   .matrix = {MATRIX_CDNA1(2)}),

  CDNA("gfx90a", ARCHITECTURE_GFX90A,
   CDNA_REGISTERS(512, 8, 8, true, 64), CDNA_ALU(16, 4, 4),
   .lds = {128, 128, 64, 8, 16, 40, 26},
   .matrix = {MATRIX_CDNA1(1),
              [MATRIX_F64_4X4] = {4, 4, 4, 1, 0}, [MATRIX_F64_16X16] = {8, 8, 8, 1, 0}}),

  CDNA("gfx942", ARCHITECTURE_GFX942,
   CDNA_REGISTERS(512, 8, 8, true, 64), CDNA_ALU(16, 4, 4),
   .lds = {128, 128, 64, 8, 10, 40, 26},
   .matrix = {MATRIX_CDNA3, [MATRIX_F64_16X16] = {8, 10, 10, 1, 0}}),

  CDNA("gfx950", ARCHITECTURE_GFX950,
   CDNA_REGISTERS(512, 8, 8, true, 160), CDNA_ALU(8, 4, 4),
   .lds = {128, 256, 128, 8, 10, 40, 0},
   .matrix = {MATRIX_CDNA3, [MATRIX_F64_16X16] = {16, 18, 18, 1, 0},
              [MATRIX_WIDE_16X16] = {4, 2, 7, 2, 0}, [MATRIX_WIDE_32X32] = {8, 2, 11, 2, 0},
              [MATRIX_F8_16X16] = {8, 3, 11, 2, 0},  [MATRIX_F8_32X32] = {16, 3, 19, 2, 0},
              [MATRIX_WIDE_SPARSE_16X16] = {4, 3, 7, 1, 0},
              [MATRIX_WIDE_SPARSE_32X32] = {8, 3, 11, 1, 0}}),

  GFX11("gfx1100", 1536), GFX11("gfx1101", 1536), GFX11("gfx1102", 1024), GFX11("gfx1103", 1024),
  GFX11("gfx1150", 1024), GFX11("gfx1151", 1536), GFX11("gfx1152", 1024), GFX11("gfx1153", 1024),

  GFX120("gfx1200"), GFX120("gfx1201"),

  {.cpu = "gfx1250", .architecture = ARCHITECTURE_GFX1250, .wait_encoding = WAITS_GFX12,
   .wave_size = 32, .xnack = true,
   FIGURES(RDNA(1024, 1024, 320, 16, 8),
   .matrix = {[MATRIX_WMMA_F16] = {8, 2, 2, 1, 0x130},     [MATRIX_WMMA_FP8] = {4, 3, 3, 1, 0x30},
              [MATRIX_WMMA_DEEP] = {8, 3, 3, 1, 0x330},
              [MATRIX_WMMA_LONG] = {16, 2, 2, 1, 0x13330}, [MATRIX_WMMA_IU8] = {16, 2, 2, 1, 0x13330}})},
};

// clang-format on

const Machine *machine_at(uint32_t index) {
  return index < COUNT_OF(machines) ? &machines[index] : NULL;
}

const Machine *machine_find(const char *cpu) {
  for (size_t i = 0; cpu && i < COUNT_OF(machines); i++)
    if (strcmp(machines[i].cpu, cpu) == 0)
      return &machines[i];
  return NULL;
}
