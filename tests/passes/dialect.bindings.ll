; LLVM 21's flag moves to the index.
target triple = "dxil-pc-shadermodel6.6-library"

define void @f(i32 %i) {
  %uniform = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %i, i1 false, ptr nonnull null)
  %varying = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 8, i32 %i, i1 true, ptr null)
  ret void
}
