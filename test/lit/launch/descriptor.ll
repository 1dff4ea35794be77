; Under a limit on waves, LLVM declares more registers than the code uses, and the metadata does not
; show it. An object has the launch of its text.
; RUN: for cpu in gfx908 gfx90a gfx950 gfx1100 gfx1201; do \
; RUN:   llc -mcpu=$cpu %s -o %t.s; llc -mcpu=$cpu %s -filetype=obj -o %t.o; \
; RUN:   diff <(iglp analyze %t.s | grep waves) <(iglp analyze %t.o | grep waves); done
; RUN: llc -mcpu=gfx942 %s -filetype=obj -o - | iglp analyze - | FileCheck %s
; CHECK: 2 waves a SIMD

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @few(ptr addrspace(1) %out) "amdgpu-waves-per-eu"="2,2"
    "amdgpu-flat-work-group-size"="1,64" {
  store i32 1, ptr addrspace(1) %out
  ret void
}
