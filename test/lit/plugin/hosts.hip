// clang and lld load the plugin, and HIP source chooses a strategy or a pipeline for each kernel.
// DEFINE: %{hip} = -x hip --offload-arch=gfx942 --cuda-device-only -nogpulib -nogpuinc -O3
// RUN: %clang %{hip} -S -Rpass=iglp -Rpass-missed=iglp -Rpass-analysis=iglp %s -o %t.s 2> %t.log
// RUN: FileCheck %s < %t.s
// RUN: FileCheck %s --check-prefix=REMARK < %t.log
// RUN: not %clang %{hip} -S -mllvm -iglp-strict %s -o %t.s 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: %clang %{hip} -S -fsave-optimization-record -foptimization-record-file=%t.yaml %s -o %t.s
// RUN: FileCheck %s --check-prefix=YAML < %t.yaml

// RUN: clang %{hip} -c -emit-llvm %s -o %t.bc
// RUN: ld.lld -shared --load-pass-plugin=%plugin -plugin-opt=mcpu=gfx942 --lto-emit-asm %t.bc -o %t
// RUN: FileCheck %s < %t.lto.s

typedef _Float16 Fragment __attribute__((ext_vector_type(8)));
typedef float Sum __attribute__((ext_vector_type(4)));

__attribute__((device, always_inline)) inline Sum multiply(Sum sum, int trip) {
  extern __attribute__((shared)) Fragment tile[];
  for (int i = 0; i < 4; i++) {
    Fragment both = tile[(__builtin_amdgcn_workitem_id_x() ^ trip) + 64 * i];
    sum = __builtin_amdgcn_mfma_f32_16x16x16f16(both.lo, both.hi, sum, 0, 0, 0);
  }
  return sum;
}

// CHECK-LABEL: annotated:
// CHECK: ds_read_b128
// CHECK-NOT: ds_read
// CHECK: v_mfma
// CHECK-COUNT-3: ds_read_b128
// CHECK-COUNT-3: v_mfma
// REMARK: remark: annotated: {{.*}} met
extern "C" __attribute__((global, annotate("iglp-pipeline=ds_read, mfma, ds_read*3, mfma*3"))) void
annotated(Sum *out, int trips) {
  Sum sum = {};
#pragma nounroll
  for (int trip = 0; trip < trips; trip++)
    sum = multiply(sum, trip);
  *out = sum;
}

// REMARK: remark: automatic: auto {{.*}} modelled clocks
extern "C" __attribute__((global, annotate("iglp-strategy=auto"))) void automatic(Sum *out,
                                                                                  int trips) {
  Sum sum = {};
#pragma nounroll
  for (int trip = 0; trip < trips; trip++)
    sum = multiply(sum, trip);
  *out = sum;
}

extern "C" __attribute__((global)) void impossible(Sum *out, int trips) {
  Sum sum = {};
#pragma nounroll
  for (int trip = 0; trip < trips; trip++) {
    sum = multiply(sum, trip);
    // REMARK: hosts.hip:[[@LINE+4]]:{{[0-9]+}}: remark: impossible: {{.*}}v_mfma
    // STRICT: error: {{.*}}impossible
    // YAML: Name: {{PartlyMet|NotApplied}}
    // YAML: Line: [[@LINE+1]],
    __builtin_amdgcn_sched_group_barrier(0x8, 4, 0);
    __builtin_amdgcn_sched_group_barrier(0x100, 4, 0);
  }
  *out = sum;
}
