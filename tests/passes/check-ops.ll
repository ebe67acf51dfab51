; The declaration gets the attributes of the op.
target triple = "dxil-pc-shadermodel6.6-library"

define float @sine(float %x) {
  %y = call float @dx.op.unary.f32(i32 13, float %x)
  ret float %y
}

declare float @dx.op.unary.f32(i32, float)
