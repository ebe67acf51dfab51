target triple = "dxil-pc-shadermodel6.6-library"

@numbers = global { float, <2 x i16>, i32 } {
  float bitcast (i32 xor (i32 1065353216, i32 -2147483648) to float),
  <2 x i16> bitcast (i32 131073 to <2 x i16>),
  i32 ptrtoint (ptr getelementptr ({ i32, [4 x double] }, ptr null, i32 1, i32 1, i32 2) to i32) }

define <2 x i32> @f(i1 %c, ptr %p) {
entry:
  store i32 add (i32 1, i32 2), ptr getelementptr (i8, ptr @numbers, i32 sub (i32 9, i32 1))
  store i64 bitcast (<2 x i32> <i32 0, i32 1> to i64), ptr %p
  br i1 %c, label %done, label %done
done:
  %v = phi <2 x i32> [ splat (i32 ptrtoint (ptr @numbers to i32)), %entry ], [ splat (i32 ptrtoint (ptr @numbers to i32)), %entry ]
  ret <2 x i32> %v
}
