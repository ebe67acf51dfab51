; A handle passes through `select`.
target triple = "dxil-pc-shadermodel6.6-compute"

%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %even.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %even = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %even.bound, %dx.types.ResourceProperties { i32 4108, i32 4 })
  %odd.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 1, i32 1, i32 0, i8 1 }, i32 1, i1 false)
  %odd = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %odd.bound, %dx.types.ResourceProperties { i32 4108, i32 4 })
  %is.odd = trunc i32 %id to i1
  %buffer = select i1 %is.odd, %dx.types.Handle %odd, %dx.types.Handle %even
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %buffer, i32 0, i32 0, i32 1, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8, i32)
