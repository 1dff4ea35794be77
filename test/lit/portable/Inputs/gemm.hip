// A double-buffered GEMM loop on clang's builtins alone. HINTS names a file to paste at its end.
template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));
using half4 = vec<_Float16, 4>;
using half8 = vec<_Float16, 8>;
using float16 = vec<float, 16>;

enum { THREADS = 256, PARTS = 4 };

extern "C" __attribute__((global, amdgpu_flat_work_group_size(THREADS, THREADS))) void
gemm(const half8 *__restrict in, float16 *__restrict out, int trips) {
  __attribute__((shared)) half8 tiles[2][PARTS][THREADS];
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  float16 sums[4] = {};
  half8 fetched[PARTS] = {};
#pragma nounroll
  for (int trip = 0; trip < trips; trip++) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local");
    half8 parts[PARTS];
#pragma unroll
    for (int i = 0; i < PARTS; i++)
      parts[i] = tiles[trip & 1][i][lane ^ 1];
#pragma unroll
    for (int i = 0; i < PARTS; i++) {
      tiles[~trip & 1][i][lane] = fetched[i];
      fetched[i] = in[(trip * PARTS + i) * THREADS + lane];
    }
#pragma unroll
    for (int i = 0; i < 4 * PARTS; i++) {
      half8 part = parts[i / 4];
      half4 a = i & 1 ? part.hi : part.lo, b = i & 2 ? part.hi : part.lo;
      sums[i % 4] = __builtin_amdgcn_mfma_f32_32x32x8f16(a, b, sums[i % 4], 0, 0, 0);
    }
#ifdef HINTS
#include HINTS
#endif
  }
#pragma unroll
  for (int i = 0; i < 4; i++)
    out[lane * 4 + i] = sums[i];
}
