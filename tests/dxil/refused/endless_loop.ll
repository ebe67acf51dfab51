; A loop with no exit.
target triple = "dxil-pc-shadermodel6.6-compute"

@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  br label %loop
loop:
  store i32 %id, ptr addrspace(3) %out
  br label %loop
}

declare i32 @llvm.dx.thread.id(i32)
