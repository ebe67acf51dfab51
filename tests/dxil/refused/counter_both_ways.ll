; One counter is raised and lowered.
target triple = "dxil-pc-shadermodel6.6-compute"

%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %queue.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %queue = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %queue.bound, %dx.types.ResourceProperties { i32 4108, i32 4 })
  %up = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %queue, i8 1)
  %down = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %queue, i8 -1)
  ret void
}

declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)
