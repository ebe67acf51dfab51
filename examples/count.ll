target triple = "dxil-pc-shadermodel6.6-library"

define i64 @count(i64 %x) {
  %n = call i64 @llvm.ctpop.i64(i64 %x)
  ret i64 %n
}

declare i64 @llvm.ctpop.i64(i64)
