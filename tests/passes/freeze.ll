; All that the frozen value comes from loses its flags, and `undef` becomes 0. %kept keeps its flag.
target triple = "dxil-pc-shadermodel6.6-library"

define i32 @f(i32 %x, i1 %c) {
  %half = lshr exact i32 %x, 1
  %sum = add nsw i32 %half, 1
  %either = select i1 %c, i32 %sum, i32 undef
  %frozen = freeze i32 %either
  %kept = mul nuw i32 %frozen, 3
  ret i32 %kept
}
