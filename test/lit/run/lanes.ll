; LLVM can turn the atomics of a wave's lanes into one scan: with DPP and permutes, or with a loop
; over the lanes. What it makes must store what the plain atomics do, which judges our lane moves.

; RUN: build() { llc -mcpu=${1%%:*} -mattr=${1#*:} -amdgpu-atomic-optimizer-strategy=$2 %s -o %t.$2.s; }
; RUN: for target in gfx908: gfx942: gfx950: gfx1100: gfx1100:+wavefrontsize64 gfx1201: \
; RUN:     gfx1201:+wavefrontsize64 gfx1250:; do \
; RUN:   build $target None && build $target DPP && build $target Iterative; \
; RUN:   grep -q row_shr %t.DPP.s && grep -q v_writelane %t.Iterative.s; \
; RUN:   iglp run %t.DPP.s --against %t.None.s && iglp run %t.Iterative.s --against %t.None.s; done

; RUN: sed '0,/row_shr:2/s//row_shr:3/' %t.DPP.s > %t.wrong.s
; RUN: exits 1 iglp run %t.wrong.s --against %t.None.s

target triple = "amdgcn-amd-amdhsa"

@sums = internal addrspace(3) global [3 x i32] poison

define amdgpu_kernel void @scan(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="64,64" {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %value = mul i32 %thread, -1640531535
  %wave = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %wave)
  %bits = and i32 %value, 768
  %is.first = icmp eq i32 %lane, %thread
  %is.picked = icmp ne i32 %bits, 0
  %is.active = and i1 %is.first, %is.picked
  br i1 %is.active, label %body, label %end

body:
  %second = getelementptr i32, ptr addrspace(3) @sums, i32 1
  %third = getelementptr i32, ptr addrspace(3) @sums, i32 2
  %sum = atomicrmw add ptr addrspace(3) @sums, i32 %value syncscope("wavefront") monotonic
  %most = atomicrmw max ptr addrspace(3) %second, i32 %value syncscope("wavefront") monotonic
  %odd = atomicrmw xor ptr addrspace(3) %third, i32 %value syncscope("wavefront") monotonic
  %one = insertelement <3 x i32> poison, i32 %sum, i32 0
  %two = insertelement <3 x i32> %one, i32 %most, i32 1
  %all = insertelement <3 x i32> %two, i32 %odd, i32 2
  %at = getelementptr <3 x i32>, ptr addrspace(1) %out, i32 %thread
  store <3 x i32> %all, ptr addrspace(1) %at
  br label %end

end:
  ret void
}
