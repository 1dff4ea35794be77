; LDS is handed out in granules, of 1,280 bytes on gfx950. So four workgroups fit here, and not five.
; RUN: iglp analyze %s --mcpu gfx950 | FileCheck %s
; CHECK: 4 waves a SIMD
; CHECK-NEXT: 16 waves on the CU, set by LDS

@lds = addrspace(3) global [32768 x i8] poison

define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="256,256" {
  store volatile i8 0, ptr addrspace(3) @lds
  ret void
}
