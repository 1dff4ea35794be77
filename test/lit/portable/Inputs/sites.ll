target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @regions
; CHECK-NOT: iglp.opt
; CHECK: %first =
; CHECK-NEXT: call void @llvm.amdgcn.iglp.opt(i32 [[#NUMBER]])
; CHECK-NEXT: s.setprio(i16 1)
; CHECK-NEXT: %second =
; CHECK-NEXT: call void @llvm.amdgcn.iglp.opt(i32 [[#NUMBER]])
; CHECK-NEXT: sched.barrier(i32 0)
; CHECK-NOT: iglp.opt
; CHECK: %last =
; CHECK-NEXT: call void @llvm.amdgcn.iglp.opt(i32 [[#NUMBER]])
; CHECK-NEXT: br
; CHECK-NOT: call void @llvm.amdgcn.iglp.opt
define <4 x float> @regions(<4 x half> %a, i1 %more) {
entry:
  %before = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  br label %loop

loop:
  %sum = phi <4 x float> [ %before, %entry ], [ %last, %loop ]
  %first = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %sum, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.s.setprio(i16 1)
  %second = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %first, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %no_matrix = fneg <4 x float> %second
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %masked = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %no_matrix, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.sched.barrier(i32 2)
  call void @llvm.amdgcn.s.setprio(i16 0)
  %grouped = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %masked, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 8, i32 1, i32 0)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %last = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %grouped, i32 0, i32 0, i32 0)
  br i1 %more, label %loop, label %exit

exit:
  %after = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %last, i32 0, i32 0, i32 0)
  ret <4 x float> %after
}
