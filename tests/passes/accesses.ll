; Loads and stores through pointers become ops, on handles that are still clang's.
target triple = "dxil-pc-shadermodel6.6-library"

define void @copy(i32 %i, <2 x i32> %at) {
  %buffer = call target("dx.RawBuffer", float, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer(i32 0, i32 0, i32 1, i32 0, ptr null)
  %image = call target("dx.Texture", float, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding.tdx.Texture(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer.tdx.RawBuffer(target("dx.RawBuffer", float, 0, 0) %buffer, i32 %i)
  %value = load float, ptr %element
  %texel = call ptr @llvm.dx.resource.getpointer.tdx.Texture(target("dx.Texture", float, 1, 0, 0, 2) %image, <2 x i32> %at)
  store float %value, ptr %texel
  ret void
}

declare target("dx.RawBuffer", float, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer(i32, i32, i32, i32, ptr)
declare target("dx.Texture", float, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding.tdx.Texture(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.tdx.RawBuffer(target("dx.RawBuffer", float, 0, 0), i32)
declare ptr @llvm.dx.resource.getpointer.tdx.Texture(target("dx.Texture", float, 1, 0, 0, 2), <2 x i32>)
