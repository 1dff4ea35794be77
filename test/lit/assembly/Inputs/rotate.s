// Each trip waits for its first LDS read, and all its reads go to the same registers.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.text
	.globl k
	.p2align 8
	.type k,@function
k:
	s_load_dwordx2 s[2:3], s[0:1], 0x0
	s_load_dword s4, s[0:1], 0x8
	v_lshlrev_b32 v0, 4, v0
	v_mov_b32 v1, v0
	.irp r, 4, 5, 6, 7, 8, 9, 10, 11
	v_mov_b32 v\r, 0
	.endr
	s_waitcnt lgkmcnt(0)
	s_cmp_eq_u32 s4, 0
	s_cbranch_scc1 .Ldone
.Lloop:
	s_barrier
	ds_read_b128 v[12:15], v1 // first
	s_waitcnt lgkmcnt(0)
	v_mfma_f32_16x16x16_f16 v[4:7], v[12:13], v[14:15], v[4:7]
	v_mfma_f32_16x16x16_f16 v[8:11], v[14:15], v[12:13], v[8:11]
	ds_read_b128 v[12:15], v1 offset:4096
	s_waitcnt lgkmcnt(0)
	v_mfma_f32_16x16x16_f16 v[4:7], v[12:13], v[14:15], v[4:7]
	v_mfma_f32_16x16x16_f16 v[8:11], v[14:15], v[12:13], v[8:11]
	ds_read_b128 v[12:15], v1 offset:8192
	s_waitcnt lgkmcnt(0)
	.rept 3
	v_mfma_f32_16x16x16_f16 v[4:7], v[12:13], v[14:15], v[4:7]
	v_mfma_f32_16x16x16_f16 v[8:11], v[14:15], v[12:13], v[8:11]
	.endr
	v_add_u32 v1, 16, v1
	s_sub_u32 s4, s4, 1
	s_cmp_lg_u32 s4, 0
	s_cbranch_scc1 .Lloop
.Ldone:
	v_lshlrev_b32 v0, 1, v0
	v_add_u32 v0, 32, v0
	global_store_dwordx4 v0, v[4:7], s[2:3]
	global_store_dwordx4 v0, v[8:11], s[2:3] offset:16
	s_endpgm

	.rodata
	.p2align 6
	.amdhsa_kernel k
		.amdhsa_group_segment_fixed_size 65536
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr 16
		.amdhsa_next_free_sgpr 8
		.amdhsa_accum_offset 16
	.end_amdhsa_kernel
	.set k.num_vgpr, 16
; NumVgprs: 16

	.amdgpu_metadata
---
amdhsa.kernels:
  - .agpr_count: 0
    .args:
      - {.name: out, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: trips, .offset: 8, .size: 4, .value_kind: by_value}
    .group_segment_fixed_size: 65536
    .kernarg_segment_align: 8
    .kernarg_segment_size: 12
    .max_flat_workgroup_size: 256
    .name: k
    .private_segment_fixed_size: 0
    .sgpr_count: 14
    .symbol: k.kd
    .vgpr_count: 16
    .wavefront_size: 64
amdhsa.version: [1, 2]
...
	.end_amdgpu_metadata
