// Host code, a kernel with a matrix loop, and one without, which uses a variable of the device.
#include "runtime.h"

#include "../../portable/Inputs/gemm.hip"

__device__ float factor = 2;

extern "C" __global__ void scale(float *values) {
  values[__builtin_amdgcn_workitem_id_x()] *= factor;
}

void launch(const half8 *in, float16 *out) {
  gemm<<<1, THREADS>>>(in, out, 8);
  scale<<<1, THREADS>>>(reinterpret_cast<float *>(out));
}
