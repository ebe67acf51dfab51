; A matrix is a flat vector of its columns.
target triple = "dxil-pc-shadermodel6.6-library"

; The rows (1 3 5) and (2 4 6) become the columns.
define <6 x i32> @transposed() {
  %t = call <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6>, i32 2, i32 3)
  ret <6 x i32> %t
}

define <2 x float> @matrix_times_column(<6 x float> %m, <3 x float> %v) {
  %p = call fast <2 x float> @llvm.matrix.multiply.v2f32.v6f32.v3f32(<6 x float> %m, <3 x float> %v, i32 2, i32 3, i32 1)
  ret <2 x float> %p
}

define <1 x i32> @row_times_column(<2 x i32> %a, <2 x i32> %b) {
  %p = call <1 x i32> @llvm.matrix.multiply.v1i32.v2i32.v2i32(<2 x i32> %a, <2 x i32> %b, i32 1, i32 2, i32 1)
  ret <1 x i32> %p
}

declare <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32>, i32, i32)
declare <2 x float> @llvm.matrix.multiply.v2f32.v6f32.v3f32(<6 x float>, <3 x float>, i32, i32, i32)
declare <1 x i32> @llvm.matrix.multiply.v1i32.v2i32.v2i32(<2 x i32>, <2 x i32>, i32, i32, i32)
