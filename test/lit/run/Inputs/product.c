// A loop of matrix products, behind an exchange through LDS. The macros make its variants.
typedef _Float16 Halves __attribute__((ext_vector_type(4)));
typedef float Sums __attribute__((ext_vector_type(4)));

#ifndef UNROLL
#define UNROLL 1
#endif
#ifndef LAST
#define LAST(trips) (trips)
#endif
#ifndef RESULT
#define RESULT(sums, scale) ((sums) * (scale))
#endif

typedef struct Epilogue {
  Sums *out;
  int rows;
  float scale;
} Epilogue;

static Halves tile[128] __attribute__((address_space(3), loader_uninitialized));

static void barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

__attribute__((amdgpu_kernel, amdgpu_flat_work_group_size(128, 128))) void
product(const Halves *a, const Halves *b, int trips, Epilogue epilogue) {
  int thread = __builtin_amdgcn_workitem_id_x();
  Sums sums = {0};
#pragma clang loop unroll_count(UNROLL)
  for (int trip = 0; trip < LAST(trips); trip++) {
    tile[thread] = a[trip * 128 + thread];
    barrier();
    sums = __builtin_amdgcn_mfma_f32_16x16x16f16(tile[127 - thread], b[trip * 128 + thread], sums,
                                                 0, 0, 0);
    barrier();
  }
  if (thread < epilogue.rows)
    epilogue.out[thread] = RESULT(sums, epilogue.scale);
}
