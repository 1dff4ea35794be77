; Two orders that LLVM's DAG leaves out hold against a pipeline that asks for the opposite.
; RUN: %llc -mcpu=gfx942 -pass-remarks-missed=iglp < %s 2> %t.remarks | FileCheck %s
; RUN: %llc -mcpu=gfx942 -iglp-solver=greedy < %s | FileCheck %s
; RUN: %llc -mcpu=gfx942 -iglp-strategy=auto < %s | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; RUN: %llc -mcpu=gfx942 -iglp-pipeline='mfma, ds_read' < %cases/unordered-waits.ll \
; RUN:   | FileCheck %s --check-prefix=CASE
; CASE: ds_read_b64
; CASE: s_waitcnt lgkmcnt(0)
; CASE: v_mfma
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: asm_load:
; CHECK: ds_read_b64
; CHECK: s_waitcnt lgkmcnt(0)
; CHECK: v_mfma
; REMARK: asm_load: {{.*}}must stay below
define amdgpu_kernel void @asm_load(i32 %address, ptr addrspace(1) %out) {
  %x = call <4 x half> asm sideeffect "ds_read_b64 $0, $1", "=v,v,~{memory}"(i32 %address)
  call void asm sideeffect "s_waitcnt lgkmcnt(0)", "~{memory}"()
  %m = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %x, <4 x half> %x, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  store <4 x float> %m, ptr addrspace(1) %out
  call void @llvm.amdgcn.sched.group.barrier(i32 8, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 4, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 256, i32 1, i32 0)
  ret void
}

@tile = addrspace(3) global [1024 x i32] poison

; The wait for vmcnt(1) retires the DMA only while the load follows it.
; CHECK-LABEL: counted:
; CHECK: buffer_load_dword {{.*}} lds
; CHECK: global_load_dword
; CHECK: s_waitcnt vmcnt(1)
; CHECK: s_barrier
; REMARK: counted: {{.*}}partly met
define amdgpu_kernel void @counted(ptr addrspace(8) %buffer, i32 %offset, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) @tile, i32 4, i32 %offset, i32 0, i32 0, i32 0)
  %value = load i32, ptr addrspace(1) %mine
  call void @llvm.amdgcn.sched.group.barrier(i32 32, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 2048, i32 1, i32 0)
  call void @llvm.amdgcn.s.waitcnt(i32 3953)
  call void @llvm.amdgcn.s.barrier()
  store i32 %value, ptr addrspace(1) %out
  ret void
}
