// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{ir} = clang -x hip --offload-arch=gfx942 --cuda-device-only -nogpulib -nogpuinc -O3 -S \
// DEFINE:   -emit-llvm %s
// DEFINE: %{auto} = %llc -mcpu=gfx942 -iglp-strategy=auto -pass-remarks-analysis=iglp

// Products cover the barrier, and the loop stores the same however few its trips.
// RUN: %{ir} -o gemm.ll && llc -O3 -mcpu=gfx942 gemm.ll -o plain.s
// RUN: %{auto} gemm.ll -o gemm.s 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: is rotated: {{[1-9][0-9]*}} of its matrix instructions
// RUN: %S/Inputs/loop < gemm.s | FileCheck %s --check-prefix=COVERED
// COVERED: ds_read
// COVERED-NOT: s_waitcnt lgkmcnt
// COVERED: v_mfma
// RUN: for trips in 1 2 5; do iglp run gemm.s --against plain.s --arg 2=$trips; done
// RUN: exits 1 iglp run gemm.s --against plain.s --arg 2=0 | FileCheck %s --check-prefix=NO-TRIP
// NO-TRIP: the stores agree, but the run never reached the matrix loop

// Debug information changes nothing in that.
// RUN: %{ir} -g -o debug.ll && %{auto} debug.ll -o debug.s 2>&1 | FileCheck %s
// RUN: iglp run debug.s --against plain.s

// RUN: %{auto} -iglp-no-rotation gemm.ll -o /dev/null 2>&1 | FileCheck %s --check-prefix=KEPT
// RUN: %{ir} -DGROUPS -o groups.ll && %{auto} groups.ll -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=KEPT
// KEPT-NOT: rotated
// KEPT: modelled with
// KEPT-NOT: rotated

// A trial, which debug information always gets, must show no scratch.
// RUN: %{ir} -DSCRATCH -g -o scratch.ll && %{auto} scratch.ll -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DROPPED --implicit-check-not='next trip'
// DROPPED: no loop is rotated: a trial of that showed scratch

// auto takes the place of an iglp_opt, so that is no bar.
// RUN: %{ir} -DRECIPE -o recipe.ll && %{auto} recipe.ll -o /dev/null 2>&1 | FileCheck %s

// A product that decides whether there is another trip stays in its own.
// RUN: %{ir} -DSTOPS_EARLY -o early.ll && llc -O3 -mcpu=gfx942 early.ll -o plain.s
// RUN: %{auto} early.ll -o early.s 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: iglp run early.s --against plain.s --arg 2=5

typedef _Float16 Halves __attribute__((ext_vector_type(4)));
typedef float Floats __attribute__((ext_vector_type(16)));

// The tile takes all of LDS, so each wave has a SIMD to itself.
extern "C" __attribute__((global, amdgpu_flat_work_group_size(256, 256))) void
gemm(const Halves *in, Floats *out, int trips) {
  __attribute__((shared)) static Halves tile[8192];
  unsigned thread = __builtin_amdgcn_workitem_id_x();
  Floats sums[4] = {};
#ifdef SCRATCH
  volatile int on_stack = trips;
#endif
  Halves next = in[thread];
  for (int trip = 0; trip < trips; trip++) {
    tile[trip % 2 * 256 + thread] = next;
    next = in[(trip + 1) * 256 + thread];
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local");
    const Halves *lane = tile + trip % 2 * 256 + thread % 64;
    for (int k = 0; k < 128; k += 16)
      for (int i = 0; i < 4; i++)
        sums[i] = __builtin_amdgcn_mfma_f32_32x32x8f16(lane[k], lane[k + i], sums[i], 0, 0, 0);
#if defined GROUPS
    __builtin_amdgcn_sched_group_barrier(0x8, 4, 0);
#elif defined RECIPE
    __builtin_amdgcn_iglp_opt(0);
#elif defined STOPS_EARLY
    if (__builtin_amdgcn_readfirstlane(__builtin_bit_cast(int, sums[0][0])) % 4 == 3)
      trips--;
#endif
  }
  for (int i = 0; i < 4; i++)
    out[4 * thread + i] = sums[i];
}
