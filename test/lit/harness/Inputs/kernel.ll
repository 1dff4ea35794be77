; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

define amdgpu_kernel void @store(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}
