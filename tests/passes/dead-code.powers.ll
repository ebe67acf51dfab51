; A power that is a whole constant works for a negative base. Any other takes the logarithm.
target triple = "dxil-pc-shadermodel6.6-library"

define float @square(float %x) {
  %power = call float @llvm.pow.f32(float %x, float 2.0)
  ret float %power
}

define float @cube(float %x) {
  %power = call float @llvm.pow.f32(float %x, float 3.0)
  ret float %power
}

define <2 x float> @fourth_and_root(<2 x float> %x) {
  %power = call <2 x float> @llvm.pow.v2f32(<2 x float> %x, <2 x float> <float 4.0, float 0.5>)
  ret <2 x float> %power
}

define float @variable(float %x, float %y) {
  %power = call float @llvm.pow.f32(float %x, float %y)
  ret float %power
}
