target datalayout = "E-p:32:32"
target triple = "dxil-pc-shadermodel6.6-library"

define void @positive() "denormal-fp-math"="positive-zero" { ret void }
define void @operands_only() denormal_fpenv(float: ieee|preservesign) { ret void }
