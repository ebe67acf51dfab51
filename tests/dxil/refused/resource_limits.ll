; Resources that a compute shader cannot have.
target triple = "dxil-pc-shadermodel6.6-compute"

%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.CBufRet.i32 = type { i32, i32, i32, i32 }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %large.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %large = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %large.bound, %dx.types.ResourceProperties { i32 4108, i32 2052 })
  %ordered.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 1, i32 1, i32 0, i8 1 }, i32 1, i1 false)
  %ordered = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %ordered.bound, %dx.types.ResourceProperties { i32 12300, i32 4 })
  %constants.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 2 }, i32 0, i1 false)
  %constants = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %constants.bound, %dx.types.ResourceProperties { i32 13, i32 65552 })
  %row = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %constants, i32 4097)
  %x = extractvalue %dx.types.CBufRet.i32 %row, 0
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %large, i32 0, i32 0, i32 %x, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  %small.bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 1, i32 1, i32 0, i8 2 }, i32 1, i1 false)
  %small = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %small.bound, %dx.types.ResourceProperties { i32 13, i32 20 })
  %past = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %small, i32 2)
  %y = extractvalue %dx.types.CBufRet.i32 %past, 0
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %ordered, i32 0, i32 0, i32 %y, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  ret void
}

declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32, %dx.types.Handle, i32)
declare void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8, i32)
