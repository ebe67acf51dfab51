; The mark goes through a static variable, so the handle is made with `i1 true`.
target triple = "dxil-pc-shadermodel6.6-compute"

@slot = internal global { i32, i32 } zeroinitializer

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %marked = call i32 @llvm.dx.resource.nonuniformindex(i32 %id)
  store i32 %marked, ptr getelementptr (i8, ptr @slot, i32 4)
  %index = load i32, ptr getelementptr (i8, ptr @slot, i32 4)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 %index, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 0)
  store i32 1, ptr %element
  ret void
}
