s_mov_b64 s[0:1], 64
s_swappc_b64 s[30:31], s[0:1]
s_endpgm
