; Odd widths are computed in 32 or 64 bits, and cast only where they come in or go out.
target triple = "dxil-pc-shadermodel6.6-library"

declare void @use(i8)

define i32 @signed(i8 %a, i32 %x) {
  %b = trunc i32 %x to i8
  %quotient = sdiv i8 %a, %b
  %negative = icmp slt i8 %quotient, -3
  %either = select i1 %negative, i8 %quotient, i8 undef
  %sum = add nuw i8 %either, 200
  call void @use(i8 %sum)
  %wide = sext i8 %sum to i32
  ret i32 %wide
}

define i32 @triangle(i32 %n) {
  %m = add i32 %n, -1
  %a = zext i32 %n to i33
  %b = zext i32 %m to i33
  %product = mul i33 %a, %b
  %half = lshr i33 %product, 1
  %sum = trunc i33 %half to i32
  ret i32 %sum
}
