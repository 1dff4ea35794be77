; Eight wide accumulators crowd the VGPRs. Beside them stand narrow ones that the edits must spare.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -iglp-strategy=auto -pass-remarks-analysis=iglp \
; RUN:   %s -o %t.s 2>&1 | FileCheck %s --check-prefix=SAYS --implicit-check-not=warning
; SAYS: matrix results share their addend's register
; SAYS: values that crowded the VGPRs live in AGPRs
; RUN: %S/Inputs/loop < %t.s > %t.loop

; RUN: FileCheck %s --check-prefix=WIDE --implicit-check-not=accvgpr < %t.loop
; WIDE-COUNT-7: v_mfma_f32_32x32x1_2b_f32 a[
; WIDE: ScratchSize: 0

; The blgp field tells the narrow MFMAs apart. A plain chain keeps one register.
; RUN: FileCheck %s --check-prefix=CHAIN < %t.loop
; CHAIN: v_mfma_f32_16x16x4_f32 [[R:.\[[0-9:]+\]]], {{.*}}, [[R]] blgp:1
; CHAIN: v_mfma_f32_16x16x4_f32 [[R]], {{.*}}, [[R]] blgp:2

; An addend that a later MFMA shares survives the first.
; RUN: FileCheck %s --check-prefix=SHARED < %t.loop
; SHARED: v_mfma_f32_16x16x4_f32 {{.*}}, {{.}}[[[#ADDEND:]]:{{[0-9]+}}] blgp:3
; SHARED: v_mfma_f32_16x16x4_f32 {{.*}}, {{.}}[[[#ADDEND]]:{{[0-9]+}}] blgp:4
; RUN: not grep -E 'f32 (.\[[0-9:]+\]), .*, \1 blgp:3' %t.loop

; One that VALU work reads on every trip stays in VGPRs.
; RUN: FileCheck %s --check-prefix=SCALED < %t.loop
; SCALED: v_mfma_f32_16x16x4_f32 v[{{.*}} blgp:5

define amdgpu_kernel void @crowded(ptr addrspace(1) %out, ptr addrspace(3) %in, i32 %trips) #0 {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide0 = phi <32 x float> [ zeroinitializer, %entry ], [ %sum0, %loop ]
  %wide1 = phi <32 x float> [ zeroinitializer, %entry ], [ %sum1, %loop ]
  %wide2 = phi <32 x float> [ zeroinitializer, %entry ], [ %sum2, %loop ]
  %wide3 = phi <32 x float> [ zeroinitializer, %entry ], [ %sum3, %loop ]
  %wide4 = phi <32 x float> [ zeroinitializer, %entry ], [ %sum4, %loop ]
  %wide5 = phi <32 x float> [ zeroinitializer, %entry ], [ %sum5, %loop ]
  %wide6 = phi <32 x float> [ zeroinitializer, %entry ], [ %sum6, %loop ]
  %wide7 = phi <32 x float> [ zeroinitializer, %entry ], [ %sum7, %loop ]
  %chain = phi <4 x float> [ zeroinitializer, %entry ], [ %chain.last, %loop ]
  %shared = phi <4 x float> [ zeroinitializer, %entry ], [ %shared.last, %loop ]
  %scaled = phi <4 x float> [ zeroinitializer, %entry ], [ %scaled.last, %loop ]
  %at = getelementptr float, ptr addrspace(3) %in, i32 %i
  %a = load volatile float, ptr addrspace(3) %at
  %b = load volatile float, ptr addrspace(3) %in
  %sum0 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> %wide0, i32 0, i32 0, i32 0)
  %sum1 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> %wide1, i32 0, i32 0, i32 0)
  %sum2 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> %wide2, i32 0, i32 0, i32 0)
  %sum3 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> %wide3, i32 0, i32 0, i32 0)
  %sum4 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> %wide4, i32 0, i32 0, i32 0)
  %sum5 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> %wide5, i32 0, i32 0, i32 0)
  %sum6 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> %wide6, i32 0, i32 0, i32 0)
  %sum7 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> %wide7, i32 0, i32 0, i32 0)
  %chain.first = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %b, <4 x float> %chain, i32 0, i32 0, i32 1)
  %chain.last = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %b, <4 x float> %chain.first, i32 0, i32 0, i32 2)
  %shared.first = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %b, <4 x float> %shared, i32 0, i32 0, i32 3)
  %element = extractelement <4 x float> %shared.first, i32 0
  %shared.last = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %element, float %b, <4 x float> %shared, i32 0, i32 0, i32 4)
  %product = fmul <4 x float> %scaled, %scaled
  %scaled.last = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %b, <4 x float> %product, i32 0, i32 0, i32 5)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %trips
  br i1 %more, label %loop, label %exit

exit:
  store volatile <32 x float> %sum0, ptr addrspace(1) %out
  store volatile <32 x float> %sum1, ptr addrspace(1) %out
  store volatile <32 x float> %sum2, ptr addrspace(1) %out
  store volatile <32 x float> %sum3, ptr addrspace(1) %out
  store volatile <32 x float> %sum4, ptr addrspace(1) %out
  store volatile <32 x float> %sum5, ptr addrspace(1) %out
  store volatile <32 x float> %sum6, ptr addrspace(1) %out
  store volatile <32 x float> %sum7, ptr addrspace(1) %out
  store volatile <4 x float> %chain.last, ptr addrspace(1) %out
  store volatile <4 x float> %shared.first, ptr addrspace(1) %out
  store volatile <4 x float> %shared.last, ptr addrspace(1) %out
  store volatile <4 x float> %scaled.last, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" }
