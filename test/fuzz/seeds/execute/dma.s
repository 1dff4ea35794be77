v_lshlrev_b32 v1, 2, v0
v_xor_b32 v2, 256, v1
v_readfirstlane_b32 s8, v1
s_mov_b32 m0, s8
s_nop 0
global_load_lds_dword v1, s[0:1]
s_add_u32 m0, s8, 512
s_nop 0
global_load_lds_dword v1, s[2:3]
s_waitcnt vmcnt(1)
s_barrier
ds_read_b32 v3, v2
s_endpgm
