; Legalizing does the first function in words. The second has 64-bit arithmetic of its own.
target triple = "dxil-pc-shadermodel6.6-library"

define double @sign(double %x) {
  %sign = call double @llvm.copysign.f64(double 1.0, double %x)
  ret double %sign
}

define i32 @high_product(i32 %x) {
  %wide = zext i32 %x to i64
  %product = mul i64 %wide, %wide
  %high = lshr i64 %product, 32
  %word = trunc i64 %high to i32
  ret i32 %word
}
