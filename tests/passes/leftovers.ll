; The sum that is used is refused, and so is the call. The product is dead by now.
target triple = "dxil-pc-shadermodel6.6-library"

define bfloat @f(bfloat %x, ptr %function) {
  %unused = fmul bfloat %x, %x
  %sum = fadd bfloat %x, %x
  call void %function()
  ret bfloat %sum
}
