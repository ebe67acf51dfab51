; A cast of a bit count to i32 folds away, also when the count has other uses.
target triple = "dxil-pc-shadermodel6.6-library"

declare void @use(i16)

define i32 @narrow(i16 %x) {
  %count = call i16 @llvm.ctpop.i16(i16 %x)
  call void @use(i16 %count)
  %wide = sext i16 %count to i32
  ret i32 %wide
}

define <2 x i32> @wide(<2 x i64> %x) {
  %count = call <2 x i64> @llvm.ctpop.v2i64(<2 x i64> %x)
  %narrow = trunc <2 x i64> %count to <2 x i32>
  ret <2 x i32> %narrow
}

define i32 @not_a_count(i32 %x) {
  %low = trunc nuw i32 %x to i16
  %wide = zext i16 %low to i32
  ret i32 %wide
}
