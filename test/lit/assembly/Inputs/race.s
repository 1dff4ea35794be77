k:
  ds_read_b32 v10, v11
  v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]
  v_mfma_f32_16x16x16_f16 a[4:7], v[0:1], v[2:3], a[4:7]
  s_setprio 1
; s_waitcnt lgkmcnt(0)
  v_cvt_pk_fp8_f32 v12, v10, v13
; v_cvt_pk_fp8_f32 v12, v14, v15 op_sel:[0,0,1]
  s_endpgm
