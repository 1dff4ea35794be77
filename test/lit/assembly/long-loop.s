// A small region of a long loop has figures of its own, which the report tells from the loop's.
// RUN: iglp analyze %s --mcpu gfx942 > %t
// RUN: iglp schedule %s --mcpu gfx942 --strategy auto >> %t
// RUN: FileCheck %s < %t
// CHECK:      clocks [[#BEFORE:]] a trip
// CHECK:      goes from {{[0-9]+}} to {{[0-9]+}} clocks by the quick estimate
// CHECK-NEXT: auto takes the loop at k from [[#BEFORE]] to
k:
.Lloop:
  ds_read_b64 v[4:5], v20
  s_waitcnt lgkmcnt(0)
  v_mfma_f32_32x32x8_f16 a[0:15], v[4:5], v[8:9], a[0:15]
  ds_read_b64 v[6:7], v20 offset:8
  s_waitcnt lgkmcnt(0)
  v_mfma_f32_32x32x8_f16 a[0:15], v[6:7], v[8:9], a[0:15]
  s_setprio 0
  .rept 1000
  v_add_u32 v21, v22, v23
  .endr
  s_cbranch_scc1 .Lloop
  s_endpgm
