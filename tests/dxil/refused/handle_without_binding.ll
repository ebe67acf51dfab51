; Before 6.6 a handle made by the input does not say where its resource is.
target triple = "dxil-pc-shadermodel6.5-compute"

%dx.types.Handle = type { ptr }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %buffer = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %buffer, i32 0, i32 0, i32 1, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8, i32)
