; What is new in LLVM 23. Floats are printed in the spellings that every release reads.
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-pc-shadermodel6.6-library"

@rounded = global { float, half, double } { float 1.000000e-01, half 9.997550e-02, double 1.000000e-01 }
@bits = global { half, float, float } { half f0x3C01, float f0x40490FDB, float -0x1.8p+3 }
@named = global [5 x float] [float +inf, float -inf, float +qnan, float -nan(0x1), float +snan(0x2A)]

define float @convert(i32 %n, ptr %p) #0 prefalign(16) {
  %entry = call token @llvm.experimental.convergence.entry()
  %a = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %n to float
  %b = sitofp fast i32 %n to float
  %c = call float @other(float f0x00000001, <2 x half> splat (half -qnan)) [ "convergencectrl"(token %entry) ]
  %d = atomicrmw fmaximumnum ptr %p, float +inf monotonic, align 4
  ret float %c
}

declare float @other(float, <2 x half>) #1
declare token @llvm.experimental.convergence.entry()

attributes #0 = { convergent denormal_fpenv(ieee, float: preservesign|ieee) }
attributes #1 = { convergent nocreateundeforpoison memory(read, target_mem: none) }

!limits = !{!0}

!0 = !{float f0x7F7FFFFF, float -inf, float 1.000000e-03}
