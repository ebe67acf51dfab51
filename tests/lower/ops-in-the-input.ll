; A call of an op stays, and shares its declaration with those that rules make.
target triple = "dxil-pc-shadermodel6.6-library"

declare float @dx.op.unary.f32(i32, float)
declare half @dx.op.unary.f16(i32, half)

define float @both(float %x) {
  %cosine = call float @dx.op.unary.f32(i32 12, float %x)
  %sine = call afn float @llvm.sin.f32(float %cosine)
  ret float %sine
}
