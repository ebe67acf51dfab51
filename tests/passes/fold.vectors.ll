; From shader model 6.9 an op takes whole vectors, and folds as one.
target triple = "dxil-pc-shadermodel6.9-library"

define <3 x i32> @counts() {
  %counts = call <3 x i32> @llvm.ctpop.v3i32(<3 x i32> <i32 7, i32 0, i32 -1>)
  %more = add <3 x i32> %counts, splat (i32 1)
  ret <3 x i32> %more
}

define float @dot() {
  %dot = call float @llvm.dx.fdot.v5f32(<5 x float> splat (float 2.0), <5 x float> splat (float 3.0))
  ret float %dot
}
