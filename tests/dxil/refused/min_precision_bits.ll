; A minimum precision has no layout.
target triple = "dxil-pc-shadermodel6.6-compute"

@shared = addrspace(3) global [8 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %out = getelementptr inbounds [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
  %half = uitofp i32 %id to half
  %bits = bitcast half %half to i16
  %int = zext i16 %bits to i32
  store i32 %int, ptr addrspace(3) %out
  %bytes = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.bytes(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.rawbuffer.tdx.bytes(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 0, i32 0, half %half)
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
declare target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.bytes(i32, i32, i32, i32, ptr)
declare void @llvm.dx.resource.store.rawbuffer.tdx.bytes(target("dx.RawBuffer", i8, 1, 0), i32, i32, half)
