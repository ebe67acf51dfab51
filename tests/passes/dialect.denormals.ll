target triple = "dxil-pc-shadermodel6.6-library"

define void @flush_all() "denormal-fp-math"="preserve-sign,preserve-sign" { ret void }
define void @flush_float() "denormal-fp-math-f32"="preserve-sign" { ret void }
define void @flush_float_23() denormal_fpenv(float: preservesign) { ret void }
define void @keep_float() "denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"="ieee,ieee" { ret void }
define void @keep_float_23() denormal_fpenv(preservesign, float: ieee) { ret void }
define void @keep_operands() denormal_fpenv(positivezero|ieee) { ret void }
define void @any() denormal_fpenv(dynamic) { ret void }

define double @wide(double %x) denormal_fpenv(preservesign) {
  call void @flush_all()
  call void @keep_float()
  %y = fadd double %x, %x
  ret double %y
}
