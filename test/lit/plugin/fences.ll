; Nothing is in flight on the way into these loops, so LLVM drops the wait of the fence at their top.
; RUN: llc -O3 -mcpu=gfx950 %s -o - | FileCheck %s --check-prefix=LLVM
; LLVM-LABEL: .LBB0_1:
; LLVM-NOT: s_waitcnt
; LLVM: s_barrier

; RUN: %llc -mcpu=gfx950 -iglp-strategy=auto %s -o - | FileCheck %s
; CHECK-LABEL: stores:
; CHECK: Inner Loop Header
; CHECK: s_waitcnt lgkmcnt(0)
; CHECK-NEXT: s_barrier
; CHECK-LABEL: loads_to_lds:
; CHECK: Inner Loop Header
; CHECK: s_waitcnt vmcnt(0)
; CHECK-NEXT: s_barrier

target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [512 x float] poison

define amdgpu_kernel void @stores(ptr addrspace(1) inreg %out, i32 inreg %trips) #0 {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr float, ptr addrspace(3) @tile, i32 %thread
  call void @llvm.amdgcn.s.waitcnt(i32 0)
  br label %loop

loop:
  %i = phi i32 [ %trips, %entry ], [ %next, %loop ]
  %sum = phi <4 x float> [ zeroinitializer, %entry ], [ %product, %loop ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %a = load float, ptr addrspace(3) @tile
  %product = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %a, <4 x float> %sum, i32 0, i32 0, i32 0)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  store float %a, ptr addrspace(3) %mine
  %next = add i32 %i, -1
  %again = icmp ne i32 %next, 0
  br i1 %again, label %loop, label %exit

exit:
  store <4 x float> %product, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @loads_to_lds(ptr addrspace(1) inreg %out, i32 inreg %trips) #0 {
entry:
  br label %loop

loop:
  %i = phi i32 [ %trips, %entry ], [ %next, %loop ]
  %sum = phi <4 x float> [ zeroinitializer, %entry ], [ %product, %loop ]
  %operand = sitofp i32 %i to float
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %product = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %operand, float %operand, <4 x float> %sum, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %out, ptr addrspace(3) @tile, i32 4, i32 0, i32 0)
  %next = add i32 %i, -1
  %again = icmp ne i32 %next, 0
  br i1 %again, label %loop, label %exit

exit:
  store <4 x float> %product, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
