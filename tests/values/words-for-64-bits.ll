; The sum of 0 to n as LLVM makes it, and a signed shift of a pair, both without `i64`.
; f(100000, 0) = 705082704
; f(4294967295, 36) = 2147483647
; f(3, 31) = 12
target triple = "dxil-pc-shadermodel6.6-compute"

define i32 @f(i32 %n, i32 %shift) {
  %first = zext i32 %n to i33
  %second = add i33 %first, 1
  %product = mul i33 %first, %second
  %half = lshr i33 %product, 1
  %sum = trunc i33 %half to i32
  %wide = zext i32 %n to i64
  %pair = shl i64 %wide, 32
  %amount = zext i32 %shift to i64
  %shifted = ashr i64 %pair, %amount
  %low = trunc i64 %shifted to i32
  %result = add i32 %sum, %low
  ret i32 %result
}
