; The name of the resource and the table that only dead code read are no longer used.
target triple = "dxil-pc-shadermodel6.5-library"

@name = private constant [4 x i8] c"Out\00"
@table = internal constant [2 x i32] [i32 1, i32 2]

define void @f(i32 %i) {
  %element = getelementptr [2 x i32], ptr @table, i32 0, i32 %i
  %dead = load i32, ptr %element
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %out, i32 0, i32 0, i32 %i)
  ret void
}

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0), i32, i32, i32)
