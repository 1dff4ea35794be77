// The proof keeps any LDS write below a global store, so the writer does, whatever is asked for.
// RUN: iglp schedule %s --mcpu=gfx942 --pipeline 'ds_write, vmem_write' -o %t.s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SAYS --implicit-check-not='checker refused'
// SAYS: must stay below
// RUN: FileCheck %s < %t.s
// CHECK: {{^ *}}global_store_dword
// CHECK: {{^ *}}ds_write_b128
k:
  v_mfma_f32_16x16x16_f16 v[8:11], v[12:13], v[12:13], v[8:11]
  global_store_dword v0, v1, s[0:1]
  ds_write_b128 v2, v[4:7]
  s_endpgm
