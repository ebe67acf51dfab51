; Hints vanish with what feeds them, and so do their declarations. A frozen poison is zero.
target triple = "dxil-pc-shadermodel6.6-library"

declare void @llvm.assume(i1)
declare i32 @llvm.expect.i32(i32, i32)
declare float @llvm.cos.f32(float)

define i32 @hinted(i32 %x) {
  %small = icmp ult i32 %x, 9
  call void @llvm.assume(i1 %small)
  %likely = call i32 @llvm.expect.i32(i32 %x, i32 1)
  %some = freeze i32 poison
  %sum = add i32 %likely, %some
  ret i32 %sum
}
