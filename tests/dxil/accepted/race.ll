; Every thread stores its own number to one place.
target triple = "dxil-pc-shadermodel6.6-compute"

@last = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %twice = shl i32 %id, 1
  store i32 %twice, ptr addrspace(3) @last
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
