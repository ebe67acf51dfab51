; The index comes out of an array that holds a marked one, so the binding is marked.
target triple = "dxil-pc-shadermodel6.6-library"

@slots = internal global [2 x i32] zeroinitializer

define void @f(i32 %id, i32 %which) {
  %marked = call i32 @llvm.dx.resource.nonuniformindex(i32 %id)
  store i32 %marked, ptr @slots
  %slot = getelementptr i32, ptr @slots, i32 %which
  %index = load i32, ptr %slot
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 %index, ptr null)
  ret void
}
