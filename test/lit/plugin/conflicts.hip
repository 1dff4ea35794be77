// Before register allocation, the plugin finds bank conflicts from the IR. Each of the 16 reads of
// each of 4 waves takes the LDS 2 clocks for each way of its conflict.
// DEFINE: %{limit} = clang -x hip --offload-arch=gfx942 --cuda-device-only -nogpulib -nogpuinc -O3 \
// DEFINE:   -S -emit-llvm %s -o - -DINDEX="$index" \
// DEFINE:   | %llc -mcpu=gfx942 -iglp-strategy=auto -iglp-waves=4 -pass-remarks-analysis=iglp \
// DEFINE:   -o /dev/null 2>&1 | grep -E 'auto (takes|keeps)'

// RUN: for index in '32 * thread' '16 * (thread ^ trip)'; do %{limit}; done | FileCheck %s
// CHECK: at 4096 modelled clocks{{.*}} LDS bandwidth
// CHECK: at 2048 modelled clocks{{.*}} LDS bandwidth

// A padded row has none. What an argument or loaded data decides is not known.
// RUN: for index in '33 * thread' 'trips * thread' '32 * (int)sum[0]'; do %{limit}; done \
// RUN:   | FileCheck %s --check-prefix=NONE
// NONE-COUNT-3: from {{[0-9][0-9][0-9]}} to [[#]]

typedef float Floats __attribute__((ext_vector_type(4)));

extern "C" __attribute__((global, amdgpu_flat_work_group_size(256, 256))) void
gemm(Floats *out, int trips) {
  __attribute__((shared)) static float tile[16384];
  unsigned thread = __builtin_amdgcn_workitem_id_x();
  tile[thread] = trips;
  Floats sum = {};
#pragma unroll 1
  for (int trip = 0; trip < trips; trip++) {
    const float *row = tile + (INDEX) + trip;
    for (int k = 0; k < 16; k++)
      sum = __builtin_amdgcn_mfma_f32_16x16x4f32(row[257 * k], 1, sum, 0, 0, 0);
  }
  out[thread] = sum;
}
