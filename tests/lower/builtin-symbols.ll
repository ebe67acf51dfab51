target triple = "dxil-pc-shadermodel6.6-library"

define <2 x i32> @lanes(<2 x i64> %x) {
  %n = call <2 x i32> @__builtin_dx_countbits.uint64_t2(<2 x i64> %x)
  ret <2 x i32> %n
}

define float @constants(float %x) {
  %y = call fast float @__builtin_dx_quad_op.float.uint(float %x, i32 2)
  ret float %y
}

define i32 @written_to(i32 %a, i32 %b) {
  %carry = alloca i32
  %sum = call i32 @__builtin_dx_add_with_carry.uint.uint.uint(i32 %a, i32 %b, ptr %carry)
  %c = load i32, ptr %carry
  %both = add i32 %sum, %c
  ret i32 %both
}

define float @the_users_own(float %x) {
  %lowered = call float @__builtin_dx_sin.float(float %x)
  %marked_call = call float @__builtin_dx_sin.float(float %lowered) nobuiltin
  %marked = call float @__builtin_dx_cos.float(float %marked_call)
  %defined = call float @__builtin_dx_tan.float(float %marked)
  ret float %defined
}

define float @__builtin_dx_tan.float(float %x) noinline {
  ret float %x
}

declare <2 x i32> @__builtin_dx_countbits.uint64_t2(<2 x i64>)
declare float @__builtin_dx_quad_op.float.uint(float, i32)
declare i32 @__builtin_dx_add_with_carry.uint.uint.uint(i32, i32, ptr)
declare float @__builtin_dx_sin.float(float)
declare float @__builtin_dx_cos.float(float) nobuiltin
