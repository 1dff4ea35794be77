; A wave of 64 lanes takes twice the registers, and llc's occupancy says so too.
; RUN: llc -mcpu=gfx1100 -mattr=+wavefrontsize64 %s -o %t.s
; RUN: (grep Occupancy %t.s; iglp analyze %t.s) | FileCheck %s
; CHECK: Occupancy: [[WAVES:3]]
; CHECK: [[WAVES]] waves a SIMD
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @wide() "amdgpu-flat-work-group-size"="64,64" {
  call void asm sideeffect "v_mov_b32 v239, 0", "~{v239}"()
  ret void
}
