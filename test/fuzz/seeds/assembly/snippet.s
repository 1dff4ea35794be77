1: v_exp_f32 v1, v2
  s_set_gpr_idx_on s2, gpr_idx(SRC0)
  v_mov_b32 v3, v4
  s_set_gpr_idx_off
  buffer_load_dword v1, s[4:7], 0 offen lds
  .long 0xBF800000
  s_barrier
  ; sched_barrier mask(0x00000000)
  v_add_f32_dpp v0, v1, v2 row_shr:1
  s_cbranch_vccz 1b
  s_setpc_b64 s[30:31]
