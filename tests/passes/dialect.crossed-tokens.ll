; The sum of one iteration has been moved past the sum of all lanes. No edge can mend that.
target triple = "dxil-pc-shadermodel6.6-library"

define i32 @f(i1 %leave) convergent {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %header
header:
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  br i1 %leave, label %after, label %header
after:
  %all = call i32 @llvm.dx.wave.reduce.usum.i32(i32 1) [ "convergencectrl"(token %start) ]
  %few = call i32 @llvm.dx.wave.reduce.usum.i32(i32 1) [ "convergencectrl"(token %iteration) ]
  ret i32 %few
}
