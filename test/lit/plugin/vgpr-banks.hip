// On gfx1250, LLVM 22 may put the s_set_vgpr_msb for an instruction below a barrier above the one
// before the barrier, which then names other registers.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{ir} = clang -x hip --offload-arch=gfx1250 --cuda-device-only -nogpulib -nogpuinc -O3 \
// DEFINE:   -S -emit-llvm %s -o -
// RUN: %{ir} | llc -O3 -mcpu=gfx1250 -o reference.s
// RUN: %{ir} -DBARRIERS | llc -O3 -mcpu=gfx1250 -o plain.s
// RUN: exits 1 iglp run plain.s --against reference.s | FileCheck %s
// CHECK: differs from reference.s

// RUN: %{ir} -DBARRIERS | %llc -mcpu=gfx1250 -o ours.s
// RUN: iglp run ours.s --against reference.s

enum { THREADS = 64, VALUES = 300 };

extern "C" __attribute__((global, amdgpu_flat_work_group_size(THREADS, THREADS))) void
copy(int *out) {
  typedef volatile __attribute__((address_space(3))) int Slot;
  __attribute__((shared)) static int tile[VALUES * THREADS];
  unsigned thread = __builtin_amdgcn_workitem_id_x();
  Slot *slots = (Slot *)tile + thread;
  __builtin_amdgcn_iglp_opt(0);
  int values[VALUES];
#pragma unroll
  for (int i = 0; i < VALUES; i++) {
    slots[0] = out[i * THREADS + thread];
    values[i] = slots[0];
  }
#pragma unroll
  for (int i = 0; i < VALUES; i++) {
    slots[i * THREADS] = values[i * 7 % VALUES];
#ifdef BARRIERS
    __builtin_amdgcn_s_barrier();
#endif
  }
#pragma unroll 1
  for (int i = 0; i < VALUES; i++)
    out[i * THREADS + thread] = slots[i * THREADS];
}
