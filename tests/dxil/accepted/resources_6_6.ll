; Only resources in use get a record, and handles are described as DXC does it.
target triple = "dxil-pc-shadermodel6.6-compute"

@queues = private constant [7 x i8] c"Queues\00"
@bytes = private constant [6 x i8] c"Bytes\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %unused = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.words(i32 0, i32 0, i32 1, i32 0, ptr null)
  %queues = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.words(i32 0, i32 1, i32 9, i32 %id, ptr @queues)
  %bytes = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.bytes(i32 2, i32 0, i32 1, i32 0, ptr @bytes)
  %doubles = call target("dx.TypedBuffer", double, 0, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.doubles(i32 0, i32 3, i32 1, i32 0, ptr null)
  %slot = call i32 @llvm.dx.resource.updatecounter.tdx.words(target("dx.RawBuffer", i32, 1, 0) %queues, i8 1)
  %loaded = call { double, i1 } @llvm.dx.resource.load.typedbuffer.tdx.doubles(target("dx.TypedBuffer", double, 0, 0, 0) %doubles, i32 %slot)
  %double = extractvalue { double, i1 } %loaded, 0
  %float = fptrunc double %double to float
  call void @llvm.dx.resource.store.rawbuffer.tdx.bytes(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 %slot, i32 0, float %float)
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.words(i32, i32, i32, i32, ptr)
declare target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.bytes(i32, i32, i32, i32, ptr)
declare target("dx.TypedBuffer", double, 0, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.doubles(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.resource.updatecounter.tdx.words(target("dx.RawBuffer", i32, 1, 0), i8)
declare { double, i1 } @llvm.dx.resource.load.typedbuffer.tdx.doubles(target("dx.TypedBuffer", double, 0, 0, 0), i32)
declare void @llvm.dx.resource.store.rawbuffer.tdx.bytes(target("dx.RawBuffer", i8, 1, 0), i32, i32, float)
