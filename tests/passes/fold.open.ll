; A call stays if DXIL leaves its result open.
target triple = "dxil-pc-shadermodel6.6-library"

; Either zero may come out.
define float @zeros() {
  %max = call float @llvm.maxnum.f32(float 0.0, float -0.0)
  ret float %max
}

; A GPU may take the denormal for zero.
define float @denormal() {
  %up = call float @llvm.ceil.f32(float 0x36A0000000000000)
  ret float %up
}

; The square of 4097 is no float, so it matters whether it is rounded.
define float @fused() {
  %rest = call float @llvm.fmuladd.f32(float 4097.0, float 4097.0, float -16785408.0)
  ret float %rest
}

; A GPU may round each sum to half, which loses both ones, or only the last.
define half @dot() {
  %dot = call half @llvm.dx.fdot.v3f16(<3 x half> <half 2048.0, half 1.0, half 1.0>, <3 x half> splat (half 1.0))
  ret half %dot
}
