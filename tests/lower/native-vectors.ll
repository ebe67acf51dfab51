; From 6.9 vectors stay, except where an op or the lane type has no vector form.
target triple = "dxil-pc-shadermodel6.9-library"

define <2 x float> @stays(<2 x float> %v) {
  %sine = call fast <2 x float> @llvm.sin.v2f32(<2 x float> %v)
  %negated = fneg <2 x float> %sine
  %yx = shufflevector <2 x float> %negated, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x float> %yx
}

define <2 x i32> @bytes(<2 x i32> %v) {
  %bytes = trunc <2 x i32> %v to <2 x i8>
  %twice = add <2 x i8> %bytes, %bytes
  %wide = zext <2 x i8> %twice to <2 x i32>
  ret <2 x i32> %wide
}
