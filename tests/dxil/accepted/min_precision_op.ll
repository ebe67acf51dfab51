; An op on a minimum precision may not wrap.
target triple = "dxil-pc-shadermodel6.0-compute"

@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  %short = trunc i32 %id to i16
  %least = call i16 @llvm.smin.i16(i16 %short, i16 5)
  %int = sext i16 %least to i32
  store i32 %int, ptr addrspace(3) %out
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
declare i16 @llvm.smin.i16(i16, i16)
