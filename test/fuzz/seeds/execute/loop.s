; 2=0x5
v_mul_u32_u24 v1, 128, v0
s_mov_b32 s8, 3
.Lloop:
ds_read_b64 v[2:3], v1
ds_read_b64 v[4:5], v1 offset:8
s_waitcnt lgkmcnt(0)
v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[4:5], v[8:11]
s_sub_u32 s8, s8, 1
s_cbranch_scc0 .Lloop
s_endpgm
