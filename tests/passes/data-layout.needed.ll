; The caller copies 20 bytes only as long as the layout has `ve`.
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64"
target triple = "dxil-pc-shadermodel6.9-library"

define <4 x float> @f(ptr byval({ float, <4 x float> }) %p) {
  ret <4 x float> zeroinitializer
}
