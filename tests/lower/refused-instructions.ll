; What DXIL has no form for.
target triple = "dxil-pc-shadermodel6.6-library"

declare void @takes_nothing()

define i64 @f(ptr %callee, i64 %a, float %x) {
  call void asm sideeffect "nop", ""()
  call void %callee()
  call void @takes_nothing(i32 1)
  %short = fptrunc float %x to bfloat
  %bits = bitcast bfloat %short to i16
  %wide = sext i64 %a to i128
  %third = udiv i128 %wide, 3
  %low = trunc i128 %third to i64
  %extended = zext i16 %bits to i64
  %sum = add i64 %low, %extended
  ret i64 %sum
}
