; 0=1
.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
k:
v_mov_b32 v7, 0
global_store_block v7, v[32:63], s[0:1]
s_endpgm
