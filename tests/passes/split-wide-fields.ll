; Each struct has 8 bytes in either variable.
target triple = "dxil-pc-shadermodel6.6-library"

@bins = internal addrspace(3) global [4 x <{ i32, i64, float }>] undef

define void @f(i32 %i) {
  %total = getelementptr <{ i32, i64, float }>, ptr addrspace(3) @bins, i32 %i, i32 1
  %old = atomicrmw add ptr addrspace(3) %total, i64 1 monotonic
  %weight = getelementptr <{ i32, i64, float }>, ptr addrspace(3) @bins, i32 %i, i32 2
  store float 0.5, ptr addrspace(3) %weight
  ret void
}
