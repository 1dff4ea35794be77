// Subroutines whose addresses come from a table are no loops, though a return may reach any of them.
// RUN: iglp analyze %s --mcpu gfx942 | FileCheck %s --implicit-check-not='loop .L'
// RUN: grep -v cbranch %s | iglp analyze - --mcpu gfx942 --format json | grep '"straight": {'
// CHECK: hot loop k,
k:
.Lmain:
  v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]
  s_cbranch_scc1 .Lmain
  s_swappc_b64 s[2:3], s[0:1]
  s_endpgm
.Labsolute:
  v_and_b32 v0, 0x7fffffff, v0
  s_setpc_b64 s[2:3]
.Lnegate:
  v_xor_b32 v0, 0x80000000, v0
  s_setpc_b64 s[2:3]
.rodata
  .quad .Labsolute, .Lnegate
