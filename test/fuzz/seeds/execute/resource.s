s_mov_b32 s2, 40
s_mov_b32 s3, 0x20000
v_lshlrev_b32 v1, 2, v0
buffer_store_dword v0, v1, s[0:3], 0 offen
s_endpgm
