; No atomic op loads a vector.
target triple = "dxil-pc-shadermodel6.6-library"

define void @f() {
  %buffer = call target("dx.RawBuffer", <2 x float>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", <2 x float>, 1, 0) %buffer, i32 0)
  %unused = load volatile <2 x float>, ptr %element
  ret void
}
