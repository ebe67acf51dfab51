; An integer of over 64 bits is two halves.
target triple = "dxil-pc-shadermodel6.6-library"

define i64 @high_product(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul nuw i128 %x, %y
  %high = lshr i128 %product, 64
  %result = trunc i128 %high to i64
  ret i64 %result
}
