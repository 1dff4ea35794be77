@lds = addrspace(3) global [4 x i64] poison

define amdgpu_kernel void @copy(ptr addrspace(3) %in, ptr addrspace(1) %out) {
  %value = load i64, ptr addrspace(3) %in
  store i64 %value, ptr addrspace(1) %out
  ret void
}
