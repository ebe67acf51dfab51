; Clang has deleted the loop that these calls belonged to. Only the wave ops depend on it.
target triple = "dxil-pc-shadermodel6.6-library"

define i32 @f(i32 %x, i1 %leave) convergent {
entry:
  %plain = call i32 @llvm.dx.imad.i32(i32 %x, i32 %x, i32 1) [ "convergencectrl"(token poison) ]
  %sum = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %plain) [ "convergencectrl"(token poison) ]
  br label %header
header:
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token poison) ]
  %inner = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %sum) [ "convergencectrl"(token %iteration) ]
  br i1 %leave, label %after, label %header
after:
  ret i32 %inner
}
