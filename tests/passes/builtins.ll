; The `Out` operand becomes a result and a store.
target triple = "dxil-pc-shadermodel6.6-library"

define i32 @add(i32 %a, i32 %b, ptr %carry) {
  %sum = call i32 @__builtin_dx_add_with_carry.uint.uint.uint(i32 %a, i32 %b, ptr %carry)
  ret i32 %sum
}

declare i32 @__builtin_dx_add_with_carry.uint.uint.uint(i32, i32, ptr)
