; `fneg` becomes a subtraction, and the second extension starts from the byte.
target triple = "dxil-pc-shadermodel6.6-library"

define float @negate(float %x) {
  %negated = fneg float %x
  ret float %negated
}

define i32 @extend(i8 %byte) {
  %short = zext i8 %byte to i16
  %word = zext i16 %short to i32
  ret i32 %word
}
