target triple = "dxil-pc-shadermodel6.6-library"

define float @product(float %x) {
  %all = call float @llvm.dx.wave.product.f32(float %x)
  ret float %all
}

declare float @llvm.dx.wave.product.f32(float)
