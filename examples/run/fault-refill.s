; Each thread passes a value to its neighbour in the next wave.
  .amdgcn_target "amdgcn-amd-amdhsa--gfx942"
exchange:
  v_lshlrev_b32 v1, 3, v0
  v_xor_b32 v2, 512, v1
.Lloop:
  ds_write_b32 v1, v0
  s_waitcnt lgkmcnt(0)
  s_barrier
  ds_read_b32 v0, v2
  s_barrier
  s_waitcnt lgkmcnt(0)
  s_sub_u32 s0, s0, 1
  s_cbranch_scc0 .Lloop
  s_endpgm
