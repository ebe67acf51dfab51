; No `numthreads`.
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" nounwind {
  ret void
}
