; Pointers get their types back. Unused data and lifetime markers go.
target triple = "dxil-pc-shadermodel6.6-compute"

@table = private unnamed_addr constant [2 x [2 x i32]] [[2 x i32] [i32 1, i32 undef], [2 x i32] [i32 -3, i32 4]]
@state = hidden global [3 x float] zeroinitializer
@unused = addrspace(3) global [100000 x i32] undef
@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  %local = alloca [4 x i32]
  call void @llvm.lifetime.start.p0(ptr %local)
  %entry = getelementptr inbounds [2 x [2 x i32]], ptr @table, i32 0, i32 1, i32 %id
  %looked.up = load i32, ptr %entry
  store i32 %looked.up, ptr %local
  %slot = getelementptr inbounds i32, ptr %local, i32 %id
  %value = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %local)
  %kept = getelementptr inbounds [3 x float], ptr @state, i32 0, i32 %value
  store float 1.0, ptr %kept
  %bits = load i32, ptr @state
  store i32 %bits, ptr addrspace(3) %out
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
