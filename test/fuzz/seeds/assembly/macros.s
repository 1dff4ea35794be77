.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.set base, 4
.macro product first:req
  v_mfma_f32_16x16x16_f16 a[0:3], v[\first:\first+1], v[base:base+1], a[0:3]
.endm
.globl k
.type k,@function
k: /* a comment */ s_load_dwordx2 s[0:1], s[4:5], 0
loop:
.rept 2
  ds_read_b64 v[2:3], v0 offset:8
.endr
.irp r, 6, 8
  global_load_dwordx2 v[\r:\r+1], v1, s[0:1]
.endr
  s_waitcnt vmcnt(1) lgkmcnt(0) // a wait
.if base > 2
  product 2
.else
  s_nop 3
.endif
  ; sched_group_barrier mask(0x00000008) size(1) SyncID(0)
  ; iglp_opt mask(0x00000000)
  s_cbranch_scc1 loop
  s_endpgm
.size k, .-k
