// A loop small enough to time by hand. The read takes 32 + 40 clocks, the wait 4, and the two MFMAs
// 16 + 4 until the scalar pair and the branch, which take 4 + 4 + 16.
// RUN: iglp analyze %s --mcpu gfx942 --trace %t.tsv | FileCheck %s
// RUN: FileCheck %s --check-prefix TRACE < %t.tsv
// RUN: iglp analyze %s --mcpu gfx942 --format json | FileCheck %s --check-prefix JSON
// RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj %s -o %t.o
// RUN: iglp analyze %t.o | grep 'clocks    120 a trip'

// Twice the service time, and a quarter of the waves, to which the port gives 16 clocks.
// RUN: iglp analyze %s --mcpu gfx942 --bank-conflicts 2 | grep 'clocks    152 a trip'
// RUN: iglp analyze %s --mcpu gfx942 --waves 1 | grep 'clocks    104 a trip'

// RUN: exits 2 iglp analyze %s --mcpu gfx942 --waves 2.5 2>&1 | FileCheck %s --check-prefix WAVES
// RUN: exits 2 iglp analyze %s --mcpu gfx942 --bank-conflicts nan 2>&1 | FileCheck %s --check-prefix NAN
// WAVES: error: --waves: expected a whole number from 1 to 32, found '2.5'
// NAN: error: --bank-conflicts: expected a number from 0.1 to 32, found 'nan'

kernel:
  s_mov_b32 s0, 0
again:
  ds_read_b128 v[4:7], v0
  s_waitcnt lgkmcnt(0)
  v_mfma_f32_16x16x16_f16 a[0:3], v[4:5], v[4:5], a[0:3]
  v_mfma_f32_16x16x16_f16 a[0:3], v[6:7], v[6:7], a[0:3]
  s_add_u32 s0, s0, 1
  s_cmp_lt_u32 s0, s1
  s_cbranch_scc1 again
  s_endpgm

// CHECK:      kernel: 8 VGPRs, 4 AGPRs, 2 SGPRs; 8 waves a SIMD; 0 spills and reloads
// CHECK:      hot loop again, line 21: 7 instructions
// CHECK-NEXT: clocks 120 a trip; matrix 32, efficiency 26.7%
// The scalar pair could hide behind the read.
// CHECK-NEXT: bound 112, set by the dependence cycle
// CHECK-NEXT: pipe idle 88: LDS wait 64, other instructions 24
// CHECK-NEXT: order R M2
// CHECK-NEXT: live 5 VGPRs, 4 AGPRs, 2 SGPRs
// CHECK:      64 LDS wait 22 21 s_waitcnt lgkmcnt(0)

// TRACE:      # iglp-trace 1
// TRACE:      kernel again 21 0 72 0 5 4 2 ds_read_b128 v[4:7], v0
// TRACE-NEXT: kernel again 22 72 76 64 LDS wait 5 4 2 s_waitcnt lgkmcnt(0)
// TRACE:      kernel again 24 92 108 12 matrix pipe 3 4 2 v_mfma

// JSON:      "version": 1
// JSON:      "loops": [
// JSON:      "hot": true
// JSON:      "clocks": 120
// JSON-NEXT: "matrix_clocks": 32
// JSON:      "bound": 112
