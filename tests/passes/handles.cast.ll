; `casthandle` lets the input give one of clang's handles to an op that it calls itself.
target triple = "dxil-pc-shadermodel6.0-compute"

%dx.types.Handle = type { ptr }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer(i32 0, i32 3, i32 1, i32 0, ptr null)
  %handle = call %dx.types.Handle @llvm.dx.resource.casthandle(target("dx.RawBuffer", i8, 1, 0) %buffer)
  %old = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %handle, i32 0, i32 4, i32 undef, i32 undef, i32 1)
  ret void
}

declare target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer(i32, i32, i32, i32, ptr)
declare %dx.types.Handle @llvm.dx.resource.casthandle(target("dx.RawBuffer", i8, 1, 0))
declare i32 @dx.op.atomicBinOp.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32)
