v_mov_b32 v1, 0
v_mov_b32 v2, 7
ds_add_u32 v1, v0
ds_write_b32 v1, v2 offset:4
s_endpgm
