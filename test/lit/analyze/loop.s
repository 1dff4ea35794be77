// A loop small enough to time by hand. The four waves soon take turns, so the read takes 16 + 40 clocks.
// The wait takes 4, the two MFMAs 16 + 4, the scalar pair 4 + 4, and the taken branch 20.
// RUN: iglp analyze %s --mcpu gfx942 --trace %t.tsv | FileCheck %s
// RUN: FileCheck %s --check-prefix TRACE < %t.tsv
// RUN: iglp analyze %s --mcpu gfx942 --format json | FileCheck %s --check-prefix JSON
// RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj %s -o %t.o
// RUN: iglp analyze %t.o | grep 'clocks    108 a trip'

// With 8-way conflicts each read holds the banks for 64 clocks, and there are four waves' reads. A lone
// wave has its read after 64 + 40.
// RUN: iglp analyze %s --mcpu gfx942 --bank-conflicts 8 | grep 'clocks    256 a trip'
// RUN: iglp analyze %s --mcpu gfx942 --bank-conflicts 8 --waves 1 | grep 'clocks    156 a trip'

// RUN: exits 2 iglp analyze %s --mcpu gfx942 --waves 2.5 2>&1 | FileCheck %s --check-prefix WAVES
// RUN: exits 2 iglp analyze %s --mcpu gfx942 --bank-conflicts nan 2>&1 | FileCheck %s --check-prefix NAN
// WAVES: error: waves: expected a whole number from 1 to 64, found '2.5'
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
// CHECK:      hot loop again, line 22: 7 instructions
// CHECK-NEXT: clocks 108 a trip; matrix 32, efficiency 29.6%
// The scalar pair could hide behind the read, and the bound counts no taken branch and no port.
// CHECK-NEXT: bound 76, set by the dependence cycle
// CHECK-NEXT: busiest matrix pipe, 32; a trip takes 237.5% longer
// CHECK-NEXT: pipe idle 76: LDS wait 52, other instructions 24
// CHECK-NEXT: other scalar work 16, LDS accesses 4, waits and barriers 4
// CHECK-NEXT: order R M2
// CHECK-NEXT: live 5 VGPRs, 4 AGPRs, 2 SGPRs
// CHECK:      52 LDS wait 23 22 s_waitcnt lgkmcnt(0)

// TRACE:      # iglp-trace 1
// TRACE:      kernel again 22 0 56 0 5 4 2 ds_read_b128 v[4:7], v0
// TRACE-NEXT: kernel again 23 56 60 52 LDS wait 5 4 2 s_waitcnt lgkmcnt(0)
// TRACE:      kernel again 25 76 92 12 matrix pipe 3 4 2 v_mfma

// JSON:      "version": 1
// JSON:      "loops": [
// JSON:      "hot": true
// JSON:      "clocks": 108
// JSON-NEXT: "matrix_clocks": 32
// JSON:      "bound": 76
