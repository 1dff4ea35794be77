#include "lines.h"

DEVICE half4 narrow(float4 wide) {
  return __builtin_convertvector(wide, half4); // converts
}

template <int STRIDE>
__attribute__((global, amdgpu_flat_work_group_size(256, 256))) void k(float4 *data, int trips) {
  __attribute__((shared)) half4 tile[4096];
  unsigned thread = __builtin_amdgcn_workitem_id_x();
  float4 sum = {};
#pragma nounroll
  for (int i = 0; i < trips; i++) {
    tile[thread] = narrow(data[i * 256 + thread]); // loads
    synchronize();
    half4 a = tile[thread * STRIDE]; // conflicts
    sum = multiply(a, a, sum);       // multiplies
    synchronize();
  }
  data[thread] = sum;
}

template __attribute__((global)) void k<16>(float4 *, int);
template __attribute__((global)) void k<1>(float4 *, int);
