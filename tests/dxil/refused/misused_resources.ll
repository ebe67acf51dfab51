; Uses that contradict what a resource is.
target triple = "dxil-pc-shadermodel6.6-compute"

%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %readable.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 0 }, i32 0, i1 false)
  %readable = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %readable.bound, %dx.types.ResourceProperties { i32 12, i32 4 })
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %readable, i32 0, i32 0, i32 1, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  %bytes.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %bytes = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %bytes.bound, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %slot = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %bytes, i8 1)
  %words.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %words = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %words.bound, %dx.types.ResourceProperties { i32 4108, i32 4 })
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %words, i32 0, i32 0, i32 1, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  ret void
}

declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)
declare void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8, i32)
