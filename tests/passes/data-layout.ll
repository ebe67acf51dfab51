; Nothing that only LLVM 23 reads is left.
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64"
target triple = "dxil-pc-shadermodel6.6-library"

define float @f(i32 %n) nounwind memory(read, target_mem: none) {
  %x = sitofp nnan i32 %n to float
  ret float %x
}
