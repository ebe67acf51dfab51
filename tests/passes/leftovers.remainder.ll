; DXIL has a remainder of floats, and none of doubles.
target triple = "dxil-pc-shadermodel6.6-library"

define double @rest(double %x, float %y) {
  %narrow = frem float %y, 2.0
  %wide = fpext float %narrow to double
  %rest = frem double %x, %wide
  ret double %rest
}
