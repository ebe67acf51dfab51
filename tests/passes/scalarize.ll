; The sum and the call are done for each lane. The parameter and the result stay whole.
target triple = "dxil-pc-shadermodel6.6-library"

define <2 x float> @f(<2 x float> %x) {
  %sum = fadd <2 x float> %x, <float 1.0, float 2.0>
  %sine = call <2 x float> @llvm.sin.v2f32(<2 x float> %sum)
  ret <2 x float> %sine
}
