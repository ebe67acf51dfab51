; The sum of bytes is done in 32 bits, and masked so that it wraps as before.
target triple = "dxil-pc-shadermodel6.6-library"

define i32 @f(i32 %x) {
  %byte = trunc i32 %x to i8
  %sum = add i8 %byte, 200
  %word = zext i8 %sum to i32
  ret i32 %word
}
