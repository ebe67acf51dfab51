target triple = "dxil-pc-shadermodel6.2-compute"

define void @f(float %x, i32 %n, double %d) {
  %unknown = call float @__builtin_dx_median3.float.float.float(float %x, float %x, float %x)
  %overload = call i32 @__builtin_dx_countbits.float(float %x)
  %declared = call i32 @__builtin_dx_sin.float(float %x)
  %bare = call float @__builtin_dx_cos(float %x)
  %model = call i1 @__builtin_dx_is_helper_lane()
  %variable = call float @__builtin_dx_quad_op.float.uint(float %x, i32 %n)
  %range = call float @__builtin_dx_quad_op.float.uint(float %x, i32 256)
  %gap = call double @__builtin_elementwise_sin.double(double %d)
  call void @__builtin_dx_discard.bool(i1 true)
  ret void
}

declare float @__builtin_dx_median3.float.float.float(float, float, float)
declare i32 @__builtin_dx_countbits.float(float)
declare i32 @__builtin_dx_sin.float(float)
declare float @__builtin_dx_cos(float)
declare i1 @__builtin_dx_is_helper_lane()
declare float @__builtin_dx_quad_op.float.uint(float, i32)
declare double @__builtin_elementwise_sin.double(double)
declare void @__builtin_dx_discard.bool(i1)
