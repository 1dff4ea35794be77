v_and_b32 v1, 63, v0
v_lshlrev_b32 v1, 2, v1
v_readfirstlane_b32 s9, v0
s_mov_b32 s8, 3
s_cmp_eq_u32 s9, 0
s_cbranch_scc1 .Lloop
s_barrier ; stagger
.Lloop:
ds_read_b32 v2, v1
s_waitcnt lgkmcnt(0)
v_add_u32 v2, 1, v2
ds_write_b32 v1, v2
s_waitcnt lgkmcnt(0)
s_barrier
v_mfma_f32_16x16x16_f16 v[4:7], v[2:3], v[2:3], v[4:7]
s_barrier
s_sub_u32 s8, s8, 1
s_cbranch_scc0 .Lloop
s_cmp_eq_u32 s9, 0
s_cbranch_scc0 .Lend
s_barrier ; the end of the stagger, which brings the halves level
.Lend:
s_endpgm
