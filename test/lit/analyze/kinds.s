// "Other instructions", by kind. One wave issues each in 4 clocks, while the matrix pipe is idle.
// RUN: iglp analyze %s --mcpu gfx942 --waves 1 | FileCheck %s
// RUN: iglp analyze %s --mcpu gfx942 --format json | %python %S/Inputs/sums.py
// RUN: iglp analyze %s --mcpu gfx942 --format json | tr -d ' \n' | FileCheck %s --check-prefix=COUNT
// CHECK: other {{.*}}address arithmetic 20, transcendentals 16, permutes 16,
// COUNT-DAG: "addressarithmetic":{"instructions":5,
// COUNT-DAG: "permutes":{"instructions":4,
// COUNT-DAG: "conversions":{"instructions":3,
// COUNT-DAG: "copies":{"instructions":2,
// COUNT-DAG: "vectorarithmetic":{"instructions":2,
// COUNT-DAG: "transcendentals":{"instructions":1,
// COUNT-DAG: "scalarwork":{"instructions":3,
// COUNT-DAG: "globalaccesses":{"instructions":2,
// COUNT-DAG: "LDSaccesses":{"instructions":1,
k:
  v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]
  s_nop 7
  // Addresses: of this trip, through a copy, and of the next.
  v_add_u32 v10, 16, v10
  s_add_u32 s4, s4, 64
  s_addc_u32 s5, s5, 0
  v_mov_b32 v11, v12
  // The data of stores is no address, and nor is what serves as both.
  v_add_u32 v20, 1, v20
  v_add_u32 v21, 4, v21
  v_cvt_f16_f32 v30, v40
  v_cvt_f16_f32 v31, v41
  v_cvt_f32_i32 v32, v42
  v_perm_b32 v33, v43, v44, s8
  v_pack_b32_f16 v34, v43, v44
  v_mov_b32_dpp v35, v45 row_shr:1
  v_readlane_b32 s9, v46, 0
  v_mov_b32 v36, v47
  v_accvgpr_read_b32 v37, a8
  v_exp_f32 v38, v48
  v_xor_b32 v12, 64, v12
  buffer_store_dword v20, v10, s[4:7], 0 offen
  ds_write_b32 v11, v21
  global_store_dword v21, v20, s[10:11]
  s_sub_u32 s0, s0, 1
  s_cmp_lg_u32 s0, 0
  s_cbranch_scc1 k
  s_endpgm
