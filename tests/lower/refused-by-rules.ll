; Calls that do not fit the lengths or the conditions of their rule.
target triple = "dxil-pc-shadermodel6.6-library"

define void @refused(<6 x float> %m, <3 x float> %v) {
  %wrong_size = call <6 x float> @llvm.matrix.transpose.v6f32(<6 x float> %m, i32 2, i32 2)
  %too_long = call <6 x float> @llvm.matrix.transpose.v6f32(<6 x float> %m, i32 6, i32 1)
  call void @llvm.dx.store.output.v6f32(i32 4, i32 0, i32 0, i8 0, i32 poison, <6 x float> %wrong_size)
  call void @llvm.dx.store.output.v6f32(i32 4, i32 0, i32 0, i8 0, i32 poison, <6 x float> %too_long)
  call void @llvm.dx.store.output.v3f32(i32 0, i32 0, i8 2, <3 x float> %v)
  %rows = call [2 x <2 x float>] @llvm.dx.load.input.a2v2f32(i32 4, i32 0, i32 0, i8 0, i32 poison)
  call void @use([2 x <2 x float>] %rows)
  ret void
}

declare void @use([2 x <2 x float>])
declare <6 x float> @llvm.matrix.transpose.v6f32(<6 x float>, i32, i32)
declare void @llvm.dx.store.output.v6f32(i32, i32, i32, i8, i32, <6 x float>)
declare void @llvm.dx.store.output.v3f32(i32, i32, i8, <3 x float>)
declare [2 x <2 x float>] @llvm.dx.load.input.a2v2f32(i32, i32, i32, i8, i32)
