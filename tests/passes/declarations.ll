; The intrinsic is no longer called, so it goes. The user's own declaration stays.
target triple = "dxil-pc-shadermodel6.6-library"

define float @sine(float %x) {
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}

declare float @llvm.sin.f32(float)
declare void @unused()
