; An address is used as a number.
target triple = "dxil-pc-shadermodel6.6-compute"

@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  %address = ptrtoint ptr addrspace(3) %out to i32
  %sum = add i32 %address, %id
  store i32 %sum, ptr addrspace(3) %out
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
