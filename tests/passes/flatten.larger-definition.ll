; Another module defines these, so the loads beyond their types stay.
target triple = "dxil-pc-shadermodel6.6-library"

@list = external global { i32, [0 x i32] }
@one = external global [1 x i32]

define i32 @sum() {
  %item = load i32, ptr getelementptr (i8, ptr @list, i32 12)
  %third = load i32, ptr getelementptr (i8, ptr @one, i32 8)
  %sum = add i32 %item, %third
  ret i32 %sum
}
