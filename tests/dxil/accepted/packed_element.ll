; Clang packs a struct in a buffer, so an access may claim only the alignment that it has.
target triple = "dxil-pc-shadermodel6.6-compute"

%Sample = type <{ float, double }>

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %samples = call target("dx.RawBuffer", %Sample, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sample = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Sample, 1, 0) %samples, i32 %id)
  %at = getelementptr %Sample, ptr %sample, i32 0, i32 1
  %old = load double, ptr %at, align 1
  %new = fadd double %old, 1.0
  store double %new, ptr %at, align 1
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
declare target("dx.RawBuffer", %Sample, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Sample, 1, 0), i32)
